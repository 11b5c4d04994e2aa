// A layout's weights in one semiring, as the row kernels read them, and the spare memory of its charts.
#pragma once

#include "engines/weighted/arena.h"
#include "engines/weighted/row_layout.h"

namespace cyk {

// What one thread needs while it fills a column. It is tidy between columns.
struct RowScratch {
  RowScratch(const RowLayout& layout, double zero);

  RowArena memory;
  kernels::RowAccumulator sums;
  double* chunk_zeros;
  double* dense;                       // two zeros for each slot of a cell
  std::vector<std::uint64_t> touched;  // a bit for each slot
  std::vector<kernels::WaitingPrefix> prefixes;
  std::vector<std::uint32_t> cell_symbols;
  std::vector<double> cell_values;
};

// Owns the blocks of a closure of unit steps.
class ClosureTable {
 public:
  // Blocks are added key by key. The block is kBlockLanes weights.
  void add(std::uint32_t other, const double* weights);
  void end_key() { first_block_.push_back(static_cast<std::uint32_t>(size())); }

  std::size_t size() const { return others_.size(); }
  double* weights(std::size_t block) { return weights_[block].lanes.data(); }
  kernels::ClosureBlocks blocks() const {
    return {first_block_.data(), others_.data(), reinterpret_cast<const double*>(weights_.data()),
            static_cast<std::uint32_t>(first_block_.size() - 1)};
  }

 private:
  struct alignas(RowArena::kAlignment) Block {
    std::array<double, kernels::kBlockLanes> lanes;
  };

  std::vector<std::uint32_t> first_block_{0};
  std::vector<std::uint32_t> others_;
  std::vector<Block> weights_;
};

// Immutable and thread-safe. It refers to its arguments.
template <class Semiring>
class RowTables {
 public:
  // The closure of unit steps can be quadratic in the grammar's size. This is 64 MB of it.
  static constexpr std::size_t kMostClosureBlocks = std::size_t{1} << 20;

  RowTables(const RowLayout& layout, const FormWeights<Semiring>& weights, Budget& budget);

  // If not, some sum over empty rules or unit steps diverges, or their closure is too large, and no chart may be made.
  bool usable() const { return usable_; }
  // None unless that is the reason.
  SymbolId divergent_symbol() const { return divergent_symbol_; }

  const RowLayout& layout() const { return layout_; }
  const FormWeights<Semiring>& weights() const { return weights_; }
  // In the order of the layout's pair index.
  const double* pair_weights() const { return pair_weights_.data(); }
  const ClosureTable& closure_by_child() const { return by_child_; }
  // Only for the children that can span two tokens by a rule of their own.
  const ClosureTable& closure_by_ancestor() const { return by_ancestor_; }

  SparePool<RowScratch>::Lease take_scratch() const { return scratches_.take(layout_, Semiring::kZero); }
  // The distance from a number to its shadow, in numbers.
  std::size_t shadow() const { return shadow_bytes_ / sizeof(double); }
  SparePool<RowArena>::Lease take_arena(bool with_shadow) const {
    return with_shadow ? shadowed_arenas_.take(shadow_bytes_) : arenas_.take();
  }

 private:
  bool close_unit_steps(Budget& budget);
  void transpose_closure();

  const RowLayout& layout_;
  const FormWeights<Semiring>& weights_;
  std::vector<double> pair_weights_;
  ClosureTable by_child_;
  ClosureTable by_ancestor_;
  bool usable_ = false;
  SymbolId divergent_symbol_;
  std::size_t shadow_bytes_;
  SparePool<RowScratch> scratches_;
  SparePool<RowArena> arenas_;
  SparePool<RowArena> shadowed_arenas_;
};

}  // namespace cyk
