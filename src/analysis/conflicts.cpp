#include "analysis/conflicts.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/ll1.h"

namespace cyk {
namespace {

using ParserActions = std::vector<ParserAction>;

// Lists a row's contested cells, those with the same actions together. `row` has the row's name and path.
template <class ActionsOn>
void list_row(const Conflict& row, std::span<const Lookahead> contested, ActionsOn actions_on, std::uint64_t max_listed,
              std::vector<Conflict>& listed) {
  std::map<ParserActions, std::size_t> places;
  for (const Lookahead lookahead : contested) {
    ParserActions actions = actions_on(lookahead);
    auto place = places.find(actions);
    if (place == places.end()) {
      if (listed.size() == max_listed) continue;
      place = places.emplace(actions, listed.size()).first;
      listed.push_back(row);
      listed.back().actions = std::move(actions);
    }
    listed[place->second].lookaheads.push_back(lookahead);
  }
}

// The way to each state that reads the fewest tokens, by Dijkstra's method.
class StatePaths {
 public:
  StatePaths(const LrAutomaton& automaton, const ShortestWords& words, Budget& budget)
      : arrivals_(automaton.states().size()) {
    arrive(kInitialLrState, {0, {}, {}});
    while (!open_.empty()) {
      budget.poll();
      const auto [length, id] = open_.extract(open_.begin()).value();
      nearest_first_.push_back(id);
      for (const auto [on, to] : automaton[id].shifts) arrive(to, {add_lengths(length, 1), id, {{}, on}});
      for (const auto [on, to] : automaton[id].gotos) arrive(to, {add_lengths(length, words.length(on)), id, {on, {}}});
    }
  }

  std::span<const LrStateId> nearest_first() const { return nearest_first_; }

  std::vector<ParserStep> path(LrStateId id) const {
    std::vector<ParserStep> steps;
    for (; id != kInitialLrState; id = arrivals_[id].from) steps.push_back(arrivals_[id].step);
    std::ranges::reverse(steps);
    return steps;
  }

 private:
  struct Arrival {
    std::uint64_t length = kNoLength;
    LrStateId from;
    ParserStep step;
  };

  void arrive(LrStateId id, const Arrival& arrival) {
    if (id.value >= arrivals_.size() || arrival.length >= arrivals_[id].length) return;
    open_.erase({arrivals_[id].length, id});
    open_.emplace(arrival.length, id);
    arrivals_[id] = arrival;
  }

  IndexVector<LrStateId, Arrival> arrivals_;
  std::set<std::pair<std::uint64_t, LrStateId>> open_;
  std::vector<LrStateId> nearest_first_;
};

// The items that shift a lookahead are the kernel of the state that it leads to, a step back.
ParserActions lr_actions(const LrAutomaton& automaton, LrStateId id, Lookahead lookahead) {
  ParserActions actions;
  if (const LrStateId target = automaton[id].after(lookahead); target.valid()) {
    for (const LrEntry& entry : automaton[target].kernel) {
      const LrItems::Item& item = automaton.items()[entry.item];
      actions.push_back({ParserAction::Kind::shift, item.rule, item.dot - 1});
    }
  }
  for (const RuleId rule : automaton.reductions(id, lookahead)) {
    actions.push_back({rule.valid() ? ParserAction::Kind::reduce : ParserAction::Kind::accept, rule});
  }
  return actions;
}

}  // namespace

Conflicts ll1_conflicts(const FirstFollow& sets, const ShortestWords& words, std::uint64_t max_listed, Budget& budget) {
  Conflicts conflicts;
  const ShortestContexts contexts(words);
  for (const SymbolId symbol : sets.grammar().symbols()) {
    budget.poll();
    const std::vector<Lookahead> contested = ll1_contested(sets, symbol);
    conflicts.cells += contested.size();
    if (contested.empty() || conflicts.listed.size() == max_listed) continue;
    Conflict row{.nonterminal = symbol};
    for (const SymbolId before : contexts.context(symbol).before) row.path.push_back({before, {}});
    const Groups<Lookahead, RuleId> cells = ll1_row(sets, symbol);
    const auto actions_on = [&](Lookahead lookahead) {
      ParserActions actions;
      for (const RuleId rule : cells[lookahead]) actions.push_back({ParserAction::Kind::expand, rule});
      return actions;
    };
    list_row(row, contested, actions_on, max_listed, conflicts.listed);
  }
  return conflicts;
}

Conflicts lr_conflicts(const LrAutomaton& automaton, const ShortestWords& words, std::uint64_t max_listed,
                       Budget& budget) {
  Conflicts conflicts;
  const StatePaths paths(automaton, words, budget);
  for (const LrStateId id : paths.nearest_first()) {
    budget.poll();
    const std::vector<Lookahead> contested = automaton.contested(id);
    conflicts.cells += contested.size();
    if (contested.empty() || conflicts.listed.size() == max_listed) continue;
    const auto actions_on = [&](Lookahead lookahead) { return lr_actions(automaton, id, lookahead); };
    list_row({.state = id, .path = paths.path(id)}, contested, actions_on, max_listed, conflicts.listed);
  }
  return conflicts;
}

}  // namespace cyk
