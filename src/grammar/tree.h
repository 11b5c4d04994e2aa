// A parse tree in the user's own rules.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grammar/grammar.h"

namespace cyk {

// A place between tokens, from 0.
using Position = std::uint32_t;

// A tree is its leftmost derivation: the rules in preorder, those of hidden symbols included. Its shape, spans and
// leaves all follow from that, so it is flat, small, and safe to copy or destroy at any depth.
struct Tree {
  std::vector<RuleId> rules;
  std::optional<double> log_prob;

  bool operator==(const Tree&) const = default;
};

// Calls, in reading order, `visitor.enter(rule, start)`, `visitor.leaf(terminal, position)` and
// `visitor.leave(rule, end)`, for hidden symbols too.
template <class Visitor>
void walk(const Grammar& grammar, const Tree& tree, Visitor&& visitor) {
  struct OpenNode {
    RuleId rule;
    std::uint32_t children_done;
  };
  std::vector<OpenNode> path;
  Position position = 0;
  for (const RuleId rule : tree.rules) {
    visitor.enter(rule, position);
    path.push_back({rule, 0});
    while (!path.empty()) {
      OpenNode& node = path.back();
      const std::span<const SymbolId> body = grammar.rule(node.rule).body;
      if (node.children_done == body.size()) {
        visitor.leave(node.rule, position);
        path.pop_back();
        continue;
      }
      const SymbolId child = body[node.children_done++];
      if (!grammar.is_terminal(child)) break;
      visitor.leaf(child, position++);
    }
  }
}

}  // namespace cyk
