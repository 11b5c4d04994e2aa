// The left-corner transform, after Rosenkrantz and Lewis. The new symbol A_B derives what is left of an A once the B
// at its left edge has been read, so a left spine is built from the bottom up:
//
//   B -> x β   gives   A -> x β A_B   if x ends the spine,
//   B -> C β   gives   A_C -> β A_B   if C continues it,     and   A_A -> ε.
//
// Each goal A copies the rules on its spines, so those of a large set of left-recursive symbols are first bundled.
// For a lone left-recursive symbol this is the books' rewriting, with A' for A_A. Trees correspond one to one.
#include <array>
#include <map>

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

// After Moore: B -> C β | C γ becomes B -> C X and X -> β | γ, and the rules that end a spine become B -> X.
class Bundler {
 public:
  Bundler(const Grammar& grammar, Budget& budget)
      : grammar_(grammar), components_(left_corner_components(grammar)), out_(grammar, budget) {
    for (const SymbolId symbol : grammar.symbols()) ++component_sizes_[components_.of[symbol].value];
  }

  Rewritten run() && {
    for (const RuleId id : grammar_.rules()) {
      const SymbolId head = grammar_.rule(id).head;
      if (grammar_.rules_of(head).front() == id) rewrite(head);
    }
    return std::move(out_).finish();
  }

 private:
  // Fewer copies than this are easier to read than a new symbol.
  static constexpr std::size_t kFewestCopiesSaved = 16;

  // None if the rule ends a spine.
  SymbolId corner_of(const Rule& rule) const {
    const bool continues = !rule.body.empty() && components_.of[rule.body.front()] == components_.of[rule.head];
    return continues ? rule.body.front() : SymbolId();
  }

  void rewrite(SymbolId head) {
    const std::size_t other_goals = component_sizes_[components_.of[head].value] - 1;
    struct Bundle {
      std::size_t rules = 0;
      SymbolId symbol;
    };
    std::map<SymbolId, Bundle> bundles;
    for (const RuleId id : grammar_.rules_of(head)) ++bundles[corner_of(grammar_.rule(id))].rules;
    for (const RuleId id : grammar_.rules_of(head)) {
      const Rule rule = grammar_.rule(id);
      const SymbolId corner = corner_of(rule);
      const std::span<const SymbolId> tail = rule.body.subspan(corner.valid() ? 1 : 0);
      Bundle& bundle = bundles[corner];
      if (tail.empty() || (bundle.rules - 1) * other_goals < kFewestCopiesSaved) {
        out_.keep(id);
        continue;
      }
      if (!bundle.symbol.valid()) {
        bundle.symbol = out_.add_numbered_symbol("X", 1);
        const std::array body{corner, bundle.symbol};
        out_.add(head, std::span(body).subspan(corner.valid() ? 0 : 1), 1, id);
      }
      out_.add(bundle.symbol, tail, rule.weight, id);
    }
  }

  const Grammar& grammar_;
  Components<SymbolId> components_;
  Rewriter out_;
  std::vector<std::size_t> component_sizes_ = std::vector<std::size_t>(grammar_.symbol_count());
};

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
  if (spines == Spines::whole) return LeftCornerTransform(grammar, spines, budget).run();
  const Rewritten bundled = Bundler(grammar, budget).run();
  return compose(bundled, LeftCornerTransform(bundled.grammar, spines, budget).run());
}

}  // namespace cyk
