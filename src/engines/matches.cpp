#include "engines/matches.h"

#include "base/bits.h"
#include "engines/table_chart.h"

namespace cyk {

void find_in_table(const TableChart& table, Matches which, const MatchVisitor& visit) {
  for (Position start = 0; start < table.length();) {
    table.budget().poll();
    Position longest = start;
    for (std::size_t word = start / 64; word <= table.length() / 64; ++word) {
      const std::uint64_t ends = table.ends(table.form().start(), start, word);
      for_each_bit({&ends, 1}, [&](std::size_t bit) {
        longest = static_cast<Position>(word * 64 + bit);
        if (which == Matches::all) visit(start, longest);
      });
    }
    if (which == Matches::leftmost_longest && longest > start) {
      visit(start, longest);
      start = longest;
    } else {
      ++start;
    }
  }
}

}  // namespace cyk
