// Where a rejected input goes wrong, read off its table in one pass from the left.
#pragma once

#include "engines/table_chart.h"

namespace cyk {

// The verdict on an input that `chart` does not accept.
Verdict find_valid_prefix(const TableChart& chart);

}  // namespace cyk
