// The weighted engine's chart: the inside weight of every symbol over every span, in one semiring.
//
// Start positions are cut into strips of 32. For each strip and each end position there is a column, with a row for
// each live symbol. Time is at most cubic in the input's length and memory quadratic; both follow what is live.
// docs/engines/weighted.md gives the method.
#pragma once

#include "engines/weighted/row_tables.h"
#include "grammar/tree.h"

namespace cyk {

// What is to be done with a chart, besides reading its weights.
enum class ChartPurpose { inside, outside, prefixes };

struct RowColumn {
  kernels::PackedRows rows;                 // without `live` if nothing is
  kernels::WaitingList* waiting = nullptr;  // by right child; null if nothing can wait
  std::uint64_t* unexpected = nullptr;      // the right children whose lists are not made yet, and so are empty
  kernels::WeightedCell* cells = nullptr;   // by lane; null if all are empty
};

struct RowStrip {
  Position begin = 0;
  SparePool<RowArena>::Lease arena;
  std::vector<RowColumn> columns;
  std::vector<Position> waiting_ends;  // where something can wait, ascending

  const RowColumn& column(Position end) const { return columns[end - begin - 1]; }
};

// Positions are in the layout's direction. It refers to its tables and its budget.
template <class Semiring>
class RowChart {
 public:
  static constexpr Position kStripWidth = kernels::kMaxLanes;

  // `letters` is not empty.
  RowChart(const RowTables<Semiring>& tables, std::span<const Letter> letters, ChartPurpose purpose, Budget& budget);

  RowChart(const RowChart&) = delete;
  RowChart& operator=(const RowChart&) = delete;
  ~RowChart();

  // False if plain weights left the range of a double, and the chart is of no use.
  bool fill();

  const RowTables<Semiring>& tables() const { return tables_; }
  Position length() const { return static_cast<Position>(letters_.size()); }
  Letter letter(Position position) const { return letters_[position]; }
  std::span<const RowStrip> strips() const { return strips_; }
  const RowColumn& column(Position start, Position end) const { return strips_[start / kStripWidth].column(end); }

  // Plain weights would soon underflow, so each token multiplies those of the spans that it is in by a scale.
  double scale(Position position) const { return scales_[position]; }

  // These hold only what the next token allows, which includes every node of every whole parse.
  kernels::WeightedCell cell(Position start, Position end) const {
    const kernels::WeightedCell* const cells = column(start, end).cells;
    return cells != nullptr ? cells[start % kStripWidth] : kernels::WeightedCell{};
  }
  double weight(Slot slot, Position start, Position end) const {
    const kernels::PackedRows& rows = column(start, end).rows;
    const double* const row = rows.live != nullptr ? rows.find(slot.value) : nullptr;
    return row != nullptr ? row[start % kStripWidth] : Semiring::kZero;
  }
  double root_weight() const { return weight(tables_.layout().slot(tables_.layout().form().start()), 0, length()); }
  // Without the scales.
  double log_total() const;

 private:
  class ColumnFiller;

  RowLayout::Allowed allowed(Position position) {
    const std::size_t words = tables_.layout().words_per_set();
    return {&allowed_[2 * words * position], &allowed_[2 * words * position + words]};
  }
  void scale_by_tokens();
  bool correct_scales();
  void clear_strips();
  bool fill_diagonal(std::size_t diagonal);
  bool fill_tile(RowStrip& strip, std::size_t diagonal);

  const RowTables<Semiring>& tables_;
  ChartPurpose purpose_;
  Budget& budget_;
  std::uint64_t reserved_bytes_;
  Reservation memory_;
  std::atomic<std::uint64_t> new_bytes_ = 0;  // taken on this diagonal
  std::vector<Letter> letters_;
  std::vector<double> scales_;
  std::vector<std::uint64_t> allowed_;
  std::vector<RowStrip> strips_;
};

}  // namespace cyk
