// UNIT: unit rules out. The result may be quadratic in the grammar's size; the time follows the result.
//
// Heads are done from the bottom of the unit graph up, so that a walk down from one stops at those that are done.
#include <algorithm>
#include <optional>
#include <queue>

#include "base/components.h"
#include "base/error.h"
#include "base/text.h"
#include "semiring/linear_system.h"
#include "transform/passes.h"
#include "transform/rule_index.h"

namespace cyk {
namespace {

// For each rule, the first one that has its body.
IndexVector<RuleId, RuleId> first_with_same_body(const Grammar& grammar) {
  IndexVector<RuleId, RuleId> firsts;
  HashIndex<RuleId> known;
  for (const RuleId id : grammar.rules()) {
    const std::span<const SymbolId> body = grammar.rule(id).body;
    firsts.push_back(known.intern(hash_rule({}, body), id,
                                  [&](RuleId other) { return std::ranges::equal(grammar.rule(other).body, body); }));
  }
  return firsts;
}

SymbolSet heads_wanted(const Grammar& grammar, UnitHeads heads) {
  SymbolSet wanted(grammar.symbol_count(), heads == UnitHeads::all);
  if (heads == UnitHeads::all) return wanted;
  SymbolSet reached(grammar.symbol_count());
  wanted[grammar.start()] = reached[grammar.start()] = true;
  for (std::vector<SymbolId> pending{grammar.start()}; !pending.empty();) {
    const SymbolId head = pending.back();
    pending.pop_back();
    for (const RuleId id : grammar.rules_of(head)) {
      const Rule rule = grammar.rule(id);
      for (const SymbolId symbol : rule.body) {
        if (!is_unit_rule(grammar, rule)) wanted[symbol] = true;
        if (!reached[symbol]) pending.push_back(symbol);
        reached[symbol] = true;
      }
    }
  }
  return wanted;
}

class UnitRemover {
 public:
  UnitRemover(const Grammar& grammar, Budget& budget)
      : grammar_(grammar),
        budget_(budget),
        memory_(budget, 0, "removing unit rules"),
        out_(grammar, budget),
        children_(unit_graph(grammar)),
        components_(find_components(children_)),
        same_body_(first_with_same_body(grammar)),
        slots_(grammar.rule_count(), kUnseen),
        states_(grammar.symbol_count()) {
    if (grammar.traits().weighted && std::ranges::count(components_.cyclic, true) != 0) factor_cycles();
  }

  Rewritten run(const SymbolSet& wanted) && {
    for (const ComponentId component : components_.ids()) {
      for (const SymbolId head : components_.members[component]) {
        if (wanted[head] || is_worth_doing(head)) collect(head);
      }
    }
    const std::vector<SymbolId> heads = heads_among(grammar_, wanted);
    reserve_for(heads);
    for (const SymbolId head : heads) {
      for (const Inherited& rule : rules_of(head)) out_.add(head, grammar_.rule(rule.id).body, rule.weight, rule.id);
    }
    return std::move(out_).finish();
  }

 private:
  using CycleSums = LinearSystem<RealSemiring, SymbolId>;
  static constexpr std::size_t kUnseen = -1;
  struct Inherited {
    RuleId id;
    double weight;
  };
  struct HeadState {
    bool done = false;
    bool queued = false;
    double flow = 0;        // the weight of the unit chains to it from the head in hand
    std::size_t first = 0;  // its rules in `inherited_`, once it is done
    std::size_t count = 0;  // until then, the most that a symbol below it has
    std::size_t depth = 0;  // the longest walk down to symbols that are done
  };

  void reserve_for(const std::vector<SymbolId>& heads) {
    double rules = 0;
    double symbols = 0;
    for (const SymbolId head : heads) {
      rules += static_cast<double>(states_[head].count);
      for (const Inherited& rule : rules_of(head)) symbols += static_cast<double>(grammar_.rule(rule.id).body.size());
    }
    out_.reserve(rules, symbols);
  }

  void factor_cycles() {
    CycleSums::Terms steps;
    for (const RuleId id : grammar_.rules()) {
      const Rule rule = grammar_.rule(id);
      if (is_unit_rule(grammar_, rule) && !leaves_component(rule))
        steps.push_back({rule.head, {rule.body[0], rule.weight}});
    }
    cycle_sums_.emplace(grammar_.symbol_count(), steps, budget_);
    cycle_flows_.resize(grammar_.symbol_count());
  }

  bool leaves_component(const Rule& rule) const {
    return is_unit_rule(grammar_, rule) && components_.of[rule.head] != components_.of[rule.body[0]];
  }

  // Without weights, the first symbol of a cycle stands for all of it.
  SymbolId leader(SymbolId symbol) const {
    return grammar_.traits().weighted ? symbol : components_.members[components_.of[symbol]].front();
  }

  // A head that nobody wants is done only to shorten the walks from above.
  bool is_worth_doing(SymbolId head) {
    constexpr std::size_t kShortWalk = 16;
    if (components_.cyclic[components_.of[head]]) return !grammar_.traits().weighted && leader(head) == head;
    HeadState& state = states_[head];
    for (const SymbolId child : children_[head]) {
      state.depth = std::max(state.depth, states_[leader(child)].depth + 1);
      state.count = std::max(state.count, states_[leader(child)].count);
    }
    return state.depth > state.count + kShortWalk;
  }

  std::span<const Inherited> rules_of(SymbolId head) const {
    return std::span(inherited_).subspan(states_[head].first, states_[head].count);
  }

  void collect(SymbolId head) {
    const std::size_t first = inherited_.size();
    if (!grammar_.traits().weighted) take_own_rules(head, 1);
    reach(head, 1);
    while (!queue_.empty()) {
      const SymbolId symbol = queue_.top().second;
      queue_.pop();
      states_[symbol].queued = false;
      visit(symbol, std::exchange(states_[symbol].flow, 0));
      budget_.poll();
    }
    for (std::size_t i = first; i < inherited_.size(); ++i) slots_[same_body_[inherited_[i].id]] = kUnseen;
    states_[head] = {.done = true, .first = first, .count = inherited_.size() - first};
    memory_.resize(inherited_.capacity() * std::uint64_t{sizeof(Inherited)});
    out_.expect_reserved_rules(static_cast<double>(inherited_.size()));
  }

  void reach(SymbolId symbol, double weight) {
    HeadState& state = states_[leader(symbol)];
    if (!std::exchange(state.queued, true)) queue_.emplace(components_.of[symbol], leader(symbol));
    state.flow += weight;
  }

  void visit(SymbolId symbol, double flow) {
    const HeadState& state = states_[symbol];
    const ComponentId component = components_.of[symbol];
    if (state.done) {
      for (std::size_t i = state.first; i < state.first + state.count; ++i) {
        take(inherited_[i].id, flow * inherited_[i].weight);
      }
    } else if (grammar_.traits().weighted && components_.cyclic[component]) {
      go_round_cycle(symbol, flow);
    } else {
      for (const SymbolId member : components_.members[component]) take_own_rules(member, flow);
    }
  }

  void go_round_cycle(SymbolId entry, double flow) {
    cycle_flows_[entry] = 1;
    cycle_sums_->solve_transposed_within(cycle_sums_->components().of[entry], cycle_flows_);
    for (const SymbolId member : components_.members[components_.of[entry]]) {
      const double sum = std::exchange(cycle_flows_[member], 0);
      if (sum == kDiverges) {
        throw Error(Fault::grammar, "the weights of the unit cycles through " + quote(grammar_.name(entry)) +
                                        " have no finite sum; see `cyk convert --normalize`");
      }
      take_own_rules(member, flow * sum);
    }
  }

  void take_own_rules(SymbolId symbol, double flow) {
    for (const RuleId id : grammar_.rules_of(symbol)) {
      const Rule rule = grammar_.rule(id);
      if (!is_unit_rule(grammar_, rule)) take(id, flow * rule.weight);
      if (leaves_component(rule)) reach(rule.body[0], flow * rule.weight);
    }
  }

  void take(RuleId id, double weight) {
    std::size_t& slot = slots_[same_body_[id]];
    if (slot == kUnseen) {
      slot = inherited_.size();
      inherited_.push_back({id, 0});
    }
    inherited_[slot].weight = grammar_.traits().weighted ? inherited_[slot].weight + weight : 1;
  }

  const Grammar& grammar_;
  Budget& budget_;
  Reservation memory_;
  Rewriter out_;
  Groups<SymbolId, SymbolId> children_;
  Components<SymbolId> components_;
  std::optional<CycleSums> cycle_sums_;
  CycleSums::Values cycle_flows_;  // all 0 between walks
  IndexVector<RuleId, RuleId> same_body_;
  IndexVector<RuleId, std::size_t> slots_;  // where the head in hand has each body in `inherited_`
  IndexVector<SymbolId, HeadState> states_;
  std::vector<Inherited> inherited_;
  std::priority_queue<std::pair<ComponentId, SymbolId>> queue_;  // parents before children
};

}  // namespace

Groups<SymbolId, SymbolId> unit_graph(const Grammar& grammar) {
  Groups<SymbolId, SymbolId>::Pairs steps;
  for (const RuleId id : grammar.rules()) {
    if (const Rule rule = grammar.rule(id); is_unit_rule(grammar, rule)) steps.emplace_back(rule.head, rule.body[0]);
  }
  return {grammar.symbol_count(), steps};
}

Rewritten remove_unit_rules(const Grammar& grammar, Budget& budget, UnitHeads heads) {
  return remove_dangling_rules(UnitRemover(grammar, budget).run(heads_wanted(grammar, heads)), budget);
}

}  // namespace cyk
