// What an engine knows about one input. Trees, counts and sums for every engine are built on this.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "grammar/tree.h"
#include "transform/binary_form.h"

namespace cyk {

struct Verdict {
  bool accepted = false;
  // On rejection: the tokens of the longest prefix that begins some sentence; 0 if the language is empty.
  Position valid_prefix = 0;
  // On rejection: the terminals that can follow that prefix in a sentence, ascending, and whether it is one itself.
  std::vector<SymbolId> expected;
  bool end_expected = false;

  bool operator==(const Verdict&) const = default;
};

// A nonterminal or prefix symbol of the binary form over a span, which may be empty.
struct Node {
  SymbolId symbol;
  Position start = 0;
  Position end = 0;

  bool operator==(const Node&) const = default;
};

// One way to derive a node. The left child ends at `split`, which is the node's end unless the rule is a pair.
struct Edge {
  BinaryRuleId rule;
  Position split = 0;

  bool operator==(const Edge&) const = default;
};

struct FirstTree {
  Tree tree;
  bool one_of_several = false;
};

// For one thread at a time. It refers to its binary form, its input and its budget.
class Chart {
 public:
  static constexpr std::size_t kAllEdges = std::numeric_limits<std::size_t>::max();

  explicit Chart(const BinaryForm& form) : form_(form) {}
  Chart(const Chart&) = delete;
  Chart& operator=(const Chart&) = delete;
  virtual ~Chart() = default;

  const BinaryForm& form() const { return form_; }
  virtual Node root() const { return {form_.start(), 0, length()}; }

  virtual Position length() const = 0;
  virtual bool accepted() const = 0;
  // May cost more than `accepted`.
  virtual Verdict verdict() const = 0;

  // Appends the first `limit` edges of a node of some whole parse: the earlier rule first, then the greater split.
  virtual void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const = 0;

  // An engine that has a quicker way to exactly the tree that the forest puts first may offer it.
  virtual std::optional<FirstTree> first_tree(Budget&) const { return std::nullopt; }

 private:
  const BinaryForm& form_;
};

// The children of an edge. A symbol may be a terminal, or none.
inline Node left_child(const BinaryRule& rule, Node node, Edge edge) { return {rule.left, node.start, edge.split}; }
inline Node right_child(const BinaryRule& rule, Node node, Edge edge) { return {rule.right, edge.split, node.end}; }

// Whether a child is a node in its turn.
inline bool is_inner(const BinaryForm& form, Node child) {
  return child.symbol.valid() && !form.is_terminal(child.symbol);
}

inline std::uint64_t hash_node(Node node) {
  return hash_mix(hash_mix(node.symbol.value, std::uint64_t{node.start} << 32), node.end);
}

}  // namespace cyk
