// The exact number of trees in a chart.
#pragma once

#include "forest/chart.h"
#include "semiring/count.h"

namespace cyk {

// Infinite only if some whole parse goes through a cycle.
Count count_trees(const Chart& chart, Budget& budget);

// The same question without the arithmetic.
bool has_infinitely_many_trees(const Chart& chart, Budget& budget);

}  // namespace cyk
