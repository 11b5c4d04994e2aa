// The left-corner transform, after Rosenkrantz and Lewis. The new symbol A_B derives what is left of an A once the B
// at its left edge has been read, so a left spine is built from the bottom up:
//
//   B -> x β   gives   A -> x β A_B   if x ends the spine,
//   B -> C β   gives   A_C -> β A_B   if C continues it,     and   A_A -> ε.
//
// For a lone left-recursive symbol this is the books' rewriting, with A' for A_A. Trees correspond one to one.
#include "base/components.h"
#include "transform/passes.h"

namespace cyk {
namespace {

Components<SymbolId> left_corner_components(const Grammar& grammar) {
  Groups<SymbolId, SymbolId>::Pairs corners;
  for (const RuleId id : grammar.rules()) {
    if (const Rule rule = grammar.rule(id); !rule.body.empty()) corners.emplace_back(rule.head, rule.body.front());
  }
  return find_components(Groups<SymbolId, SymbolId>(grammar.symbol_count(), corners));
}

class LeftCornerTransform {
 public:
  LeftCornerTransform(const Grammar& grammar, Spines spines, Budget& budget)
      : grammar_(grammar),
        spines_(spines),
        components_(left_corner_components(grammar)),
        out_(grammar, budget),
        rests_(grammar.symbol_count()) {}

  Rewritten run() && {
    // A symbol that is only ever inside spines needs no rules of its own.
    SymbolSet wanted(grammar_.symbol_count());
    wanted[grammar_.start()] = true;
    for (const RuleId id : grammar_.rules()) {
      const Rule rule = grammar_.rule(id);
      for (const SymbolId symbol : rule.body.subspan(continues_spine(rule) ? 1 : 0)) wanted[symbol] = true;
    }
    for (const RuleId id : grammar_.rules()) {
      const SymbolId head = grammar_.rule(id).head;
      if (wanted[head] && grammar_.rules_of(head).front() == id) rewrite(head);
    }
    return std::move(out_).finish();
  }

 private:
  bool continues_spine(const Rule& rule) const {
    if (rule.body.empty() || grammar_.is_terminal(rule.body.front())) return false;
    return spines_ == Spines::whole || components_.of[rule.head] == components_.of[rule.body.front()];
  }

  // The goal and the symbols on its spines, each with its symbol in `rests_`. The goal has one only if it recurs.
  std::vector<SymbolId> name_corners(SymbolId goal) {
    std::vector<SymbolId> corners{goal};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      for (const RuleId id : grammar_.rules_of(corners[i])) {
        const Rule rule = grammar_.rule(id);
        if (!continues_spine(rule) || rests_[rule.body.front()].valid()) continue;
        const SymbolId corner = rule.body.front();
        rests_[corner] = corner == goal ? out_.add_primed_symbol(goal) : out_.add_joined_symbol(goal, corner);
        if (corner != goal) corners.push_back(corner);
      }
    }
    return corners;
  }

  void rewrite(SymbolId goal) {
    const std::vector<SymbolId> corners = name_corners(goal);
    std::vector<SymbolId> body;
    for (const bool continuing : {false, true}) {
      for (const SymbolId corner : corners) {
        for (const RuleId id : grammar_.rules_of(corner)) {
          const Rule rule = grammar_.rule(id);
          if (continues_spine(rule) != continuing) continue;
          body.assign(rule.body.begin() + (continuing ? 1 : 0), rule.body.end());
          if (rests_[corner].valid()) body.push_back(rests_[corner]);
          out_.add(continuing ? rests_[rule.body.front()] : goal, body, rule.weight, id);
        }
      }
    }
    if (rests_[goal].valid()) out_.add(rests_[goal], {}, 1, {});
    for (const SymbolId corner : corners) rests_[corner] = {};
  }

  const Grammar& grammar_;
  Spines spines_;
  Components<SymbolId> components_;
  Rewriter out_;
  IndexVector<SymbolId, SymbolId> rests_;  // A_B for each B, where A is the goal in hand
};

}  // namespace

Rewritten transform_left_corners(const Grammar& grammar, Spines spines, Budget& budget) {
  return LeftCornerTransform(grammar, spines, budget).run();
}

}  // namespace cyk
