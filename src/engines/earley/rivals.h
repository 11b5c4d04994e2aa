// The items of a parse that have rival occurrences: one comes again while what began under an earlier one goes on.
//
// In `word = 1*letter` inside `*word`, the item that awaits a word has rivals, and which of them a node began under is
// a matter of positions. Not so for the item after the first `ws` in `ws ws`. The old white space that goes on is
// matched, link for link, by new white space with an empty beginning, which trees prefer. Erring towards rivals is
// safe. It costs a bounded search for each distinct transition.
#pragma once

#include <vector>

#include "engines/earley/automaton.h"

namespace cyk::earley {

class Rivals {
 public:
  Rivals(Automaton& automaton, Budget& budget);

  bool has_rivals(const Item& item) const { return std::ranges::binary_search(items_, item); }

 private:
  void inspect(const Transition& transition);

  const BinaryForm& form_;
  const Contexts& contexts_;
  std::vector<Item> items_;
  std::vector<ContextId> ancestors_;
};

}  // namespace cyk::earley
