#include "engines/earley/rivals.h"

#include <utility>

namespace cyk::earley {
namespace {

constexpr std::size_t kMostAncestors = 16;

}  // namespace

Rivals::Rivals(Automaton& automaton, Budget& budget)
    : form_(automaton.stepper().grammar().form()),
      contexts_(automaton.stepper().contexts()),
      memory_(budget, contexts_.size() * sizeof(OverlapId), "the tree"),
      first_overlap_(contexts_.size()) {
  for (const Transition& transition : automaton.transitions()) {
    budget.poll();
    inspect(transition);
  }
  memory_.resize(bytes_of(first_overlap_) + bytes_of(overlaps_));
}

bool Rivals::are_in(ContextId context) const {
  return std::ranges::any_of(contexts_.items(context), [&](const Item& item) {
    const OverlapId id = find(item);
    return id.valid() && overlaps_[id].rivals;
  });
}

Rivals::OverlapId Rivals::find(const Item& item) const {
  OverlapId id = first_overlap_[item.context];
  while (id.valid() && overlaps_[id].item != item) id = overlaps_[id].next;
  return id;
}

void Rivals::note(const Item& item, bool rivals) {
  if (const OverlapId known = find(item); known.valid()) {
    overlaps_[known].rivals = overlaps_[known].rivals || rivals;
  } else {
    first_overlap_[item.context] = overlaps_.add({item, rivals, first_overlap_[item.context]});
  }
}

// Looks above everything that goes on at this transition for the items that occur at it.
void Rivals::inspect(const Transition& transition) {
  const std::span<const Item> fresh = contexts_.items(transition.here);
  if (fresh.empty()) return;
  ancestors_.clear();
  const auto start_above = [&](const Item& going_on) {
    if (going_on.rule.value >= form_.rule_count()) return;
    const std::span<const Item> above = contexts_.items(going_on.context);
    if (!form_.is_nullable(form_.rule(going_on.rule).left) || above.size() > kMostAncestors) {
      ancestors_.push_back(going_on.context);
      return;
    }
    for (const Item& item : above) {
      if (std::ranges::binary_search(fresh, item)) {
        note(item, false);
      } else {
        ancestors_.push_back(item.context);
      }
    }
  };
  std::ranges::for_each(fresh, start_above);
  std::ranges::for_each(contexts_.items(transition.to), start_above);
  search_ancestors(fresh);
}

// A context is newer than those of its items, so an item can only lie in ancestors that are newer than its context.
void Rivals::search_ancestors(std::span<const Item> fresh) {
  const ContextId oldest = std::ranges::min(fresh, {}, &Item::context).context;
  std::ranges::make_heap(ancestors_);
  std::size_t searched = 0;
  for (ContextId last; !ancestors_.empty() && ancestors_.front() > oldest;) {
    std::ranges::pop_heap(ancestors_);
    const ContextId ancestor = ancestors_.back();
    ancestors_.pop_back();
    if (std::exchange(last, ancestor) == ancestor) continue;
    if (++searched > kMostAncestors) {
      for (const Item& item : fresh) {
        if (item.context < ancestor) note(item, true);
      }
      return;
    }
    for (const Item& item : contexts_.items(ancestor)) {
      if (std::ranges::binary_search(fresh, item)) note(item, true);
      ancestors_.push_back(item.context);
      std::ranges::push_heap(ancestors_);
    }
  }
}

}  // namespace cyk::earley
