// The words of one part and one length, as an automaton. Each is made when it is first needed, from its pieces.
#pragma once

#include <optional>
#include <vector>

#include "questions/language/solid_form.h"
#include "questions/search/automata.h"

namespace cyk::questions {

// Lengths are above 0, and the form has reached them. An abandoned call keeps the slices that it finished.
class Slices {
 public:
  Slices(const SolidForm& form, Automata& automata) : form_(form), automata_(automata), slices_(form.parts().size()) {}

  WordSet of(Part part, std::size_t length);
  // A word that two pieces of the slice have in common.
  std::optional<Word> overlap(Part part, std::size_t length);

 private:
  struct Slice {
    Part part;
    std::size_t length;
  };

  WordSet& stored(Slice slice);
  std::size_t count_pieces(Slice slice) const;
  void list_missing_children(Slice slice, std::vector<Slice>& missing);
  void make(std::vector<Slice> pending);
  template <class Visit>
  void for_each_piece(Slice slice, Visit visit);

  const SolidForm& form_;
  Automata& automata_;
  IndexVector<Part, std::vector<WordSet>> slices_;
};

}  // namespace cyk::questions
