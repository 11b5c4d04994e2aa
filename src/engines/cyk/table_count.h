// The exact number of trees in a table, when the forest may be cubic.
//
// The count is found modulo enough primes, sixteen in each pass over the forest, and put together by the Chinese
// remainder theorem. Costs about a nanosecond for each edge and 383 bits of the result, and 170 bytes for each node.
#pragma once

#include <optional>

#include "engines/table_chart.h"
#include "semiring/count.h"

namespace cyk {

// The same as count_trees, which it leaves small forests to.
Count count_table_trees(const TableChart& chart, Budget& budget);

// Only nested empty rules make a count this long from an input whose table fits in memory.
constexpr std::uint64_t kMostResidueBits = 1 << 18;

// None if the count may have more than kMostResidueBits.
std::optional<Count> count_by_residues(const TableChart& chart, Budget& budget);

}  // namespace cyk
