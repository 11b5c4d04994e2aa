#include "engines/weighted/row_tables.h"

namespace cyk {
namespace {

using kernels::kBlockLanes;
using kernels::kMaxLanes;

std::uint32_t closure_width(const RowLayout& layout) {
  return kernels::round_up(layout.cell_slot_count(), kBlockLanes);
}

}  // namespace

RowScratch::RowScratch(const RowLayout& layout, double zero)
    : chunk_zeros(memory.take_filled(std::size_t{kernels::kChunkHeads} * kMaxLanes, zero)),
      dense(memory.take_filled(closure_width(layout), zero)),
      touched(layout.words_per_set()),
      heads(layout.slot_count()),
      prefixes(layout.slot_count()),
      cell_symbols(layout.cell_slot_count()),
      cell_values(layout.cell_slot_count()) {
  sums.flags = memory.take_filled<std::uint8_t>(64 * layout.words_per_set(), 0);
  sums.rows = memory.take_filled(std::size_t{layout.slot_count()} * kMaxLanes, zero);
}

template <class Semiring>
RowTables<Semiring>::RowTables(const RowLayout& layout, const FormWeights<Semiring>& weights, Budget& budget)
    : layout_(layout),
      weights_(weights),
      // A row for every slot is the largest thing that a chart asks for.
      shadow_bytes_(RowArena::huge_block_for(std::size_t{layout.slot_count()} * kMaxLanes * sizeof(double))) {
  pair_weights_.reserve(layout.pairs().rule_ids().size());
  for (const BinaryRuleId id : layout.pairs().rule_ids()) pair_weights_.push_back(weights.rule(id));
  for (const SymbolId symbol : layout.form().symbols()) {
    if (weights.empty(symbol) != kDiverges) continue;
    divergent_symbol_ = symbol;
    return;
  }
  usable_ = close_unit_steps(budget);
}

template <class Semiring>
bool RowTables<Semiring>::close_unit_steps(Budget& budget) {
  std::vector<double> blocks;
  // For each group of ancestors, one past its latest block.
  std::vector<std::uint32_t> block_ends(closure_width(layout_) / kBlockLanes);
  IndexVector<SymbolId, double> zeros(layout_.form().symbol_count(), Semiring::kZero);
  first_block_.push_back(0);
  for (const Slot child : IndexRange<Slot>{0, layout_.cell_slot_count()}) {
    weights_.unit_steps().spread(layout_.symbol(child), zeros, [&](SymbolId ancestor, double weight) {
      if (weight == kDiverges && !divergent_symbol_.valid()) divergent_symbol_ = ancestor;
      const std::uint32_t slot = layout_.slot(ancestor).value;
      std::uint32_t& end = block_ends[slot / kBlockLanes];
      if (end <= first_block_.back()) {
        first_ancestor_.push_back(slot - slot % kBlockLanes);
        end = static_cast<std::uint32_t>(first_ancestor_.size());
        blocks.resize(std::size_t{end} * kBlockLanes, Semiring::kZero);
      }
      blocks[std::size_t{end - 1} * kBlockLanes + slot % kBlockLanes] = weight;
    });
    if (divergent_symbol_.valid() || first_ancestor_.size() > kMostClosureBlocks) return false;
    first_block_.push_back(static_cast<std::uint32_t>(first_ancestor_.size()));
    budget.poll();
  }
  double* const aligned = closure_memory_.take<double>(blocks.size(), RowArena::kAlignment);
  std::ranges::copy(blocks, aligned);
  closure_ = {first_block_.data(), first_ancestor_.data(), aligned, layout_.cell_slot_count()};
  return true;
}

template class RowTables<ViterbiSemiring>;
template class RowTables<RealSemiring>;
template class RowTables<LogSemiring>;

}  // namespace cyk
