#include "engines/earley/rivals.h"

#include <utility>

namespace cyk::earley {
namespace {

constexpr std::size_t kMostAncestors = 16;
constexpr std::size_t kMostItemsOfAncestors = 256;

}  // namespace

Rivals::Rivals(Automaton& automaton, Budget& budget)
    : form_(automaton.stepper().grammar().form()),
      contexts_(automaton.stepper().contexts()),
      memory_(budget, 0, "the tree") {
  for (const Transition& transition : automaton.transitions()) {
    const std::size_t known = overlaps_.size();
    budget.poll();
    inspect(transition);
    if (overlaps_.size() > known) memory_.resize(bytes_of(overlaps_) + overlap_index_.bytes());
  }
}

template <class Test>
bool Rivals::any_overlap_in(ContextId context, Test test) const {
  bool found = false;
  contexts_.for_each_item(context, [&](const Item& item) {
    if (found) return;
    const OverlapId id = find(item);
    found = id.valid() && test(overlaps_[id]);
  });
  return found;
}

bool Rivals::are_in(ContextId context) const {
  return any_overlap_in(context, [](const Overlap& overlap) { return overlap.rivals; });
}

bool Rivals::have_overlaps(ContextId context) const {
  return any_overlap_in(context, [](const Overlap&) { return true; });
}

Rivals::OverlapId Rivals::find(const Item& item) const {
  return overlap_index_.find(item.hash(), [&](OverlapId id) { return overlaps_[id].item == item; });
}

void Rivals::note(const Item& item, bool rivals) {
  const OverlapId unused(overlaps_.size());
  const OverlapId id =
      overlap_index_.intern(item.hash(), unused, [&](OverlapId known) { return overlaps_[known].item == item; });
  if (id == unused) overlaps_.push_back({item, false});
  if (rivals) overlaps_[id].rivals = true;
}

// Looks above everything that goes on at this transition for the items that occur at it.
void Rivals::inspect(const Transition& transition) {
  if (transition.here == kEmptyContext) return;
  fresh_.clear();
  contexts_.for_each_item(transition.here, [&](const Item& item) { fresh_.push_back(item); });
  ancestors_.clear();
  const auto start_above = [&](const Item& going_on) {
    if (going_on.rule.value >= form_.rule_count()) return;
    const std::span<const Item> above = contexts_.entries(going_on.context);
    if (!form_.is_nullable(form_.rule(going_on.rule).left) || above.size() > kMostAncestors) {
      ancestors_.push_back(going_on.context);
      return;
    }
    // A bundle is not fresh, and its context is an ancestor like any other.
    for (const Item& entry : above) {
      if (is_fresh(entry)) {
        note(entry, false);
      } else {
        ancestors_.push_back(entry.context);
      }
    }
  };
  std::ranges::for_each(fresh_, start_above);
  std::ranges::for_each(contexts_.entries(transition.to), start_above);
  search_ancestors();
}

// A context is newer than those of its items, so an item can only lie in ancestors that are newer than its context.
void Rivals::search_ancestors() {
  const ContextId oldest = std::ranges::min(fresh_, {}, &Item::context).context;
  std::ranges::make_heap(ancestors_);
  std::size_t searched = 0;
  std::size_t items_searched = 0;
  for (ContextId last; !ancestors_.empty() && ancestors_.front() > oldest;) {
    std::ranges::pop_heap(ancestors_);
    const ContextId ancestor = ancestors_.back();
    ancestors_.pop_back();
    if (std::exchange(last, ancestor) == ancestor) continue;
    if (++searched > kMostAncestors || items_searched > kMostItemsOfAncestors) {
      for (const Item& item : fresh_) {
        if (item.context < ancestor) note(item, true);
      }
      return;
    }
    contexts_.for_each_item(ancestor, [&](const Item& item) {
      ++items_searched;
      if (is_fresh(item)) note(item, true);
      if (item.context <= oldest) return;
      ancestors_.push_back(item.context);
      std::ranges::push_heap(ancestors_);
    });
  }
}

}  // namespace cyk::earley
