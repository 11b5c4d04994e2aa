// From the expected counts of nodes to the probability that a tree shows a label over a span.
//
// The two differ where unit steps repeat a label over one span: by a cycle, or by two annotations of it, as in
// NP^S -> NP^NP. Then only the lowest of them counts.
#pragma once

#include "forest/form_weights.h"
#include "forest/scored_forest.h"
#include "input/tree_view.h"
#include "parser/weighted_parser.h"

namespace cyk {

// Immutable and thread-safe. It refers to `grammar`.
class SpanLabels {
 public:
  explicit SpanLabels(const Grammar& grammar);

  // The nodes that are expected less often cannot matter to the spans of that posterior.
  double least_count(double least_posterior) const;
  // In the order of Score::spans.
  std::vector<SpanPosterior> posteriors(const ExpectedNodes& expected, double least_posterior,
                                        const FormWeights<LogSemiring>& weights, Budget& budget) const;

 private:
  TreeView view_;
  IndexVector<SymbolId, SymbolId> first_of_label_;  // none if the symbol does not show
  bool shares_labels_ = false;
};

}  // namespace cyk
