// The items of a parse that occur again while something that began under an earlier occurrence goes on.
//
// In `word = 1*letter` inside `*word`, the item that awaits a word does, and which occurrence a node began under is a
// matter of positions: they are rivals. The item after the first `ws` in `ws ws` does too, but has no rivals. The old
// white space that goes on is matched, way for way, by new white space with an empty beginning, which trees prefer.
// Erring towards rivals is safe, so the search is bounded at each distinct transition.
#pragma once

#include <vector>

#include "engines/earley/automaton.h"

namespace cyk::earley {

class Rivals {
 public:
  Rivals(Automaton& automaton, Budget& budget);

  // If not, whatever is finished in that context can start at the latest occurrence of its items.
  bool are_in(ContextId context) const;
  // If not, whatever is finished in that context has one origin.
  bool have_overlaps(ContextId context) const;
  // If not, whatever it awaits has one origin.
  bool overlaps_itself(const Item& item) const { return find(item).valid(); }

 private:
  using OverlapId = Index<struct OverlapTag>;
  struct Overlap {
    Item item;
    bool rivals;
  };

  template <class Test>
  bool any_overlap_in(ContextId context, Test test) const;
  OverlapId find(const Item& item) const;
  void note(const Item& item, bool rivals);
  void inspect(const Transition& transition);
  void search_ancestors();
  bool is_fresh(const Item& item) const { return std::ranges::binary_search(fresh_, item); }

  const BinaryForm& form_;
  const Contexts& contexts_;
  Reservation memory_;
  IndexVector<OverlapId, Overlap> overlaps_;
  HashIndex<OverlapId> overlap_index_;
  std::vector<Item> fresh_;           // the items that occur at one transition
  std::vector<ContextId> ancestors_;  // a heap, the newest first
};

}  // namespace cyk::earley
