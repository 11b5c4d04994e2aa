// Matches: the stretches of an input, of at least one token, that the start symbol derives.
#pragma once

#include <functional>

#include "grammar/tree.h"

namespace cyk {

class TableChart;

enum class Matches {
  leftmost_longest,  // and then the same from its end on, so that none overlap
  all,               // by start, and the shorter first
};

using MatchVisitor = std::function<void(Position start, Position end)>;

void find_in_table(const TableChart& table, Matches which, const MatchVisitor& visit);

}  // namespace cyk
