// The outside pass over a filled chart of total weights: the steps of the filling, backwards, at about twice its cost.
#pragma once

#include "engines/weighted/row_chart.h"
#include "forest/scored_forest.h"

namespace cyk {

// For a chart made for it, whose root weight is not zero. If plain weights leave the range of a double, it adds
// nothing and returns false.
template <class Semiring>
bool add_expectations(const RowChart<Semiring>& chart, const Expectations& expectations, Budget& budget);

}  // namespace cyk
