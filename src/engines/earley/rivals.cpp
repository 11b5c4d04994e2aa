#include "engines/earley/rivals.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kMostAncestors = 64;

}  // namespace

Rivals::Rivals(Automaton& automaton, Budget& budget)
    : form_(automaton.stepper().grammar().form()), contexts_(automaton.stepper().contexts()) {
  std::size_t next_tidying = 1024;
  for (const Transition& transition : automaton.transitions()) {
    budget.poll();
    inspect(transition);
    if (items_.size() < next_tidying) continue;
    sort_distinct(items_);
    next_tidying += items_.size();
  }
  sort_distinct(items_);
}

// Searches above everything that goes on at this transition for the items that occur at it.
void Rivals::inspect(const Transition& transition) {
  const std::span<const Item> fresh = contexts_.items(transition.here);
  if (fresh.empty()) return;
  if (fresh.size() > kMostAncestors) {
    items_.insert(items_.end(), fresh.begin(), fresh.end());
    return;
  }
  // A context is newer than those of its items, so one that is no newer than this holds none of them.
  const ContextId oldest = std::ranges::min(fresh, {}, &Item::context).context;
  const auto is_fresh = [&](const Item& item) { return std::ranges::binary_search(fresh, item); };
  ancestors_.clear();
  const auto add_ancestor = [&](ContextId context) {
    if (context > oldest && ancestors_.size() <= kMostAncestors && std::ranges::count(ancestors_, context) == 0) {
      ancestors_.push_back(context);
    }
  };
  const auto search_above = [&](const Item& going_on) {
    if (going_on.rule.value >= form_.rule_count()) return;
    if (!form_.is_nullable(form_.rule(going_on.rule).left)) {
      add_ancestor(going_on.context);
      return;
    }
    for (const Item& above : contexts_.items(going_on.context)) {
      if (!is_fresh(above)) add_ancestor(above.context);
    }
  };
  std::ranges::for_each(fresh, search_above);
  std::ranges::for_each(contexts_.items(transition.to), search_above);

  for (std::size_t next = 0; next < ancestors_.size();) {
    if (ancestors_.size() > kMostAncestors) {
      items_.insert(items_.end(), fresh.begin(), fresh.end());
      return;
    }
    for (const Item& above : contexts_.items(ancestors_[next++])) {
      if (is_fresh(above)) items_.push_back(above);
      add_ancestor(above.context);
    }
  }
}

}  // namespace cyk::earley
