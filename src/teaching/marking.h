// Marks a student's table: which cells are wrong, which of those only follow from others, and what was likely done.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "teaching/student_table.h"

namespace cyk {

enum class Mistake {
  consequence,     // the cell follows rightly from wrong ones
  not_cnf,         // only the rules in CNF were applied
  swapped,         // the right cell was put before the left
  kept_one,        // one nonterminal where several fit
  one_split,       // not every split was tried
  invented_match,  // a rule was applied that does not match
  missed_rule,     // none of the above explains what is missing
  bottom_row,      // of the verdict: the start symbol was looked for in the bottom row
  top_cell,        // of the verdict: it disagrees with the top cell for some other reason
};

// As in JSON: "one-split".
std::string_view mistake_name(Mistake mistake);

struct WrongCell {
  CellSpan span;
  std::vector<SymbolId> expected;
  Mistake mistake;
  Text explanation;
};

struct Marking {
  std::vector<WrongCell> cells;            // in the order in which they are filled
  std::optional<Mistake> verdict_mistake;  // if a verdict is stated and is wrong

  bool all_right() const { return cells.empty() && !verdict_mistake; }
};

Marking mark_table(const CykTable& right, const StudentTable& student, Layout layout);
Document show_marking(const CykTable& right, const StudentTable& student, const Marking& marking, Layout layout);

}  // namespace cyk
