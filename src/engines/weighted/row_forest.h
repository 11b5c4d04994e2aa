// The edges of a filled chart of best weights, found again from those weights: the chart keeps no back-pointers.
#pragma once

#include "engines/weighted/row_chart.h"
#include "forest/scored_forest.h"

namespace cyk {

// A node costs its rules, and for each the splits at which its right child is live and can reach the score wanted.
class RowForest final : public ScoredForest {
 public:
  RowForest(const RowTables<ViterbiSemiring>& tables, std::span<const Letter> letters, Budget& budget);

  bool accepted() const { return chart_.root_weight() != kLogZero; }
  Node root() const override { return {layout_.form().start(), 0, chart_.length()}; }
  bool expand(Node node, double slack, std::vector<ScoredEdge>& edges) override;

 private:
  static constexpr std::uint32_t kNoSplit = ~std::uint32_t{0};
  // A right child that ends where the node does.
  struct Split {
    Slot slot;
    Position position;
    const kernels::PackedRows* left_rows;
    double weight;
    std::uint32_t next;  // of the same slot
  };

  Position turn(Position position) const { return layout_.backward() ? chart_.length() - position : position; }
  void add_empty_edges(Node node, std::vector<ScoredEdge>& edges) const;
  void add_pair_edges(SymbolId head, Position start, Position end, double least_score, std::vector<ScoredEdge>& edges);
  void list_splits(Slot head, Position start, Position end, double least_score);
  double waiting_weight(Slot head, Slot right, Position start, Position split) const;

  const RowLayout& layout_;
  const FormWeights<ViterbiSemiring>& weights_;
  RowChart<ViterbiSemiring> chart_;
  std::vector<Split> splits_;
  IndexVector<Slot, std::uint32_t> first_split_;
};

}  // namespace cyk
