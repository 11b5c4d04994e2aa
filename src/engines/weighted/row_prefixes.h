// The total weight of the sentences that begin with each prefix of an input, from a filled forward chart.
//
// As in Stolcke's parser, a symbol's forward weight at a position sums the ways to reach it there from the start, with
// any words after it. Each position costs the rows that wait there, and one solution of the left-corner system.
#pragma once

#include <optional>

#include "engines/weighted/row_chart.h"

namespace cyk {

// Immutable and thread-safe.
template <class Semiring>
class PrefixWeigher {
 public:
  // `log_totals` is what log_total_weights gives.
  PrefixWeigher(const RowTables<Semiring>& tables, const IndexVector<SymbolId, double>& log_totals, Budget& budget);

  // Logarithms, for the lengths from 1. None if plain weights leave the range of a double.
  std::optional<std::vector<double>> weigh(const RowChart<Semiring>& chart, Budget& budget) const;

 private:
  LinearSystem<Semiring, Slot> left_corners_;
};

}  // namespace cyk
