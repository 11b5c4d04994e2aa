#include "engines/weighted/row_chart.h"

#include "base/parallel.h"
#include "semiring/range_watch.h"

namespace cyk {
namespace {

using kernels::WaitingList;
using kernels::WaitingRow;
using kernels::WeightedCell;

constexpr std::string_view kWeightedChart = "the weighted chart";
// Shorter inputs have too few strips to share out.
constexpr Position kShortestThreadedInput = 65;

template <class Semiring>
constexpr bool kNeedsScales = std::is_same_v<Semiring, RealSemiring>;

bool has_bit(const std::uint64_t* words, std::uint32_t bit) { return (words[bit / 64] >> (bit % 64) & 1) != 0; }

template <class T>
T* copy_into(RowArena& arena, const T* items, std::size_t count) {
  T* const copy = arena.take<T>(count);
  std::copy_n(items, count, copy);
  return copy;
}

std::uint64_t bytes_before_filling(const RowLayout& layout, std::uint64_t length) {
  const std::uint64_t columns = (length / kernels::kMaxLanes + 1) * (length / 2 + kernels::kMaxLanes);
  return columns * sizeof(RowColumn) + 2 * (length + 1) * layout.words_per_set() * sizeof(std::uint64_t) +
         std::uint64_t{layout.slot_count()} * kernels::kMaxLanes * sizeof(double);
}

}  // namespace

// Fills one column, from the earlier columns of its strip and the cells of the later strips.
template <class Semiring>
class RowChart<Semiring>::ColumnFiller {
 public:
  ColumnFiller(RowChart& chart, RowStrip& strip, Position end, RowScratch& scratch)
      : chart_(chart),
        tables_(chart.tables_),
        layout_(tables_.layout()),
        kernels_(kernels::weighted_kernels(Semiring())),
        strip_(strip),
        arena_(*strip.arena),
        column_(strip.columns[end - strip.begin - 1]),
        end_(end),
        lanes_(std::min(end - strip.begin, kStripWidth)),
        allowed_(chart.allowed(end)),
        scratch_(scratch),
        sums_(scratch.sums) {
    sums_.width = kernels::whole_groups(lanes_);
  }

  void run() {
    for (std::size_t i = strip_.waiting_ends.size(); i-- > 0 && strip_.waiting_ends[i] >= strip_.begin + lanes_;) {
      advance(strip_.waiting_ends[i], chart_.cell(strip_.waiting_ends[i], end_));
    }
    if (sums_.size == 0 && end_ > strip_.begin + lanes_) return;
    finish_cells();
    pack_rows();
    if (end_ < chart_.length()) expect();
  }

 private:
  void advance(Position split, const WeightedCell& cell) {
    const RowColumn& left = strip_.column(split);
    if (cell.size != 0 && left.waiting != nullptr) kernels_.rows(left.rows.width).advance(cell, left.waiting, sums_);
  }

  double& sum(std::uint32_t slot, Position lane) const { return sums_.rows[std::size_t{slot} * sums_.width + lane]; }

  // The shortest span first, since each is a right child in the longer ones.
  void finish_cells() {
    column_.cells = arena_.take<WeightedCell>(kStripWidth);
    std::uninitialized_fill_n(column_.cells, kStripWidth, WeightedCell{});
    scratch_.slots.clear();
    for (Position lane = lanes_; lane-- > 0;) {
      const Position start = strip_.begin + lane;
      WeightedCell cell = start + 1 == end_ ? enter_token() : gather(lane);
      if (cell.size == 0) continue;
      kernels_.close(cell, tables_.closure(), allowed_.before, scratch_.dense);
      column_.cells[lane] = {copy_into(arena_, cell.symbols, cell.size), copy_into(arena_, cell.values, cell.size),
                             cell.size};
      if (lane > 0) advance(start, cell);
    }
    // Only now, since a vector load just after a store to one of its lanes would stall.
    for (Position lane = 0; lane < lanes_; ++lane) {
      const WeightedCell cell = column_.cells[lane];
      kernels::RowAccumulator sums = sums_;
      for (std::uint32_t i = 0; i < cell.size; ++i) sums.touch(cell.symbols[i])[lane] = cell.values[i];
      sums_.size = sums.size;
    }
  }

  WeightedCell enter_token() {
    std::uint32_t size = 0;
    layout_.for_each_entry(chart_.letter(end_ - 1), [&](Slot slot, const UnitStep* step) {
      if (size == scratch_.cell_symbols.size()) {
        scratch_.cell_symbols.emplace_back();
        scratch_.cell_values.emplace_back();
      }
      const double weight = step != nullptr ? tables_.weights().step(*step) : Semiring::kOne;
      scratch_.cell_symbols[size] = slot.value;
      scratch_.cell_values[size++] = Semiring::times(weight, chart_.scale(end_ - 1));
    });
    return {scratch_.cell_symbols.data(), scratch_.cell_values.data(), size};
  }

  WeightedCell gather(Position lane) {
    for (const std::uint32_t slot : std::span(sums_.touched, sums_.size).subspan(seen_)) {
      if (slot < layout_.cell_slot_count() && has_bit(allowed_.before, slot)) scratch_.slots.push_back(slot);
    }
    seen_ = sums_.size;
    WeightedCell cell{scratch_.cell_symbols.data(), scratch_.cell_values.data(), 0};
    const double* const lanes = sums_.rows + lane;
    const std::size_t width = sums_.width;
    for (const std::uint32_t slot : scratch_.slots) {
      const double value = lanes[slot * width];
      cell.symbols[cell.size] = slot;
      cell.values[cell.size] = value;
      cell.size += value > Semiring::kZero ? 1 : 0;
    }
    return cell;
  }

  // Moves the sums that the next token allows into the column, in the order of their slots.
  void pack_rows() {
    const std::size_t words = layout_.words_per_set();
    auto* const live = arena_.take<std::uint64_t>(words);
    auto* const ranks = arena_.take<std::uint32_t>(words);
    std::fill_n(live, words, 0);
    std::uint32_t* const slots = sums_.touched;
    std::uint32_t unwanted = 0;
    for (const std::uint32_t slot : std::span(slots, std::exchange(sums_.size, 0))) {
      const std::uint64_t bit = allowed_.before[slot / 64] & (std::uint64_t{1} << (slot % 64));
      live[slot / 64] |= bit;
      slots[unwanted] = slot;
      unwanted += bit == 0 ? 1 : 0;
    }
    const kernels::RowKernels& loops = kernels_.rows(sums_.width);
    loops.drain(sums_, {slots, unwanted}, nullptr);

    std::uint32_t count = 0;
    for (std::uint32_t word = 0; word < words; ++word) {
      ranks[word] = count;
      for_each_bit({live + word, 1},
                   [&](std::size_t bit) { slots[count++] = word * 64 + static_cast<std::uint32_t>(bit); });
    }
    column_.rows = {live, ranks, take_rows(count), sums_.width};
    loops.drain(sums_, {slots, count}, column_.rows.rows);
  }

  double* take_rows(std::size_t count) { return arena_.take<double>(count * sums_.width, RowArena::kAlignment); }

  // Applies the rules to this column's rows, once for all the spans that will start here.
  void expect() {
    const kernels::RowKernels& loops = kernels_.rows(sums_.width);
    WaitingList* lists = nullptr;
    for_each_bit({allowed_.from, words_for_bits(layout_.cell_slot_count())}, [&](std::size_t right) {
      const auto work = layout_.expectation(static_cast<std::uint32_t>(right), tables_.pair_weights(), column_.rows);
      const std::uint32_t helpers = loops.expect(work, sums_, scratch_.helpers);
      const std::span<const std::uint32_t> heads(sums_.touched, std::exchange(sums_.size, 0));
      if (helpers + heads.size() == 0) return;
      if (lists == nullptr) {
        column_.waiting = lists = arena_.take<WaitingList>(layout_.cell_slot_count());
        std::uninitialized_fill_n(lists, layout_.cell_slot_count(), WaitingList());
        strip_.waiting_ends.push_back(end_);
      }
      auto* const items = arena_.take<WaitingRow>(helpers + heads.size());
      double* const rows = take_rows(heads.size());
      loops.drain(sums_, heads, rows);
      for (std::size_t i = 0; i < heads.size(); ++i) items[i] = {rows + i * sums_.width, heads[i]};
      std::copy_n(scratch_.helpers, helpers, items + heads.size());
      lists[right] = {items, helpers + heads.size()};
    });
  }

  RowChart& chart_;
  const RowTables<Semiring>& tables_;
  const RowLayout& layout_;
  const kernels::WeightedKernels& kernels_;
  RowStrip& strip_;
  RowArena& arena_;
  RowColumn& column_;
  Position end_;
  Position lanes_;
  RowLayout::Allowed allowed_;
  RowScratch& scratch_;
  kernels::RowAccumulator& sums_;
  std::uint32_t seen_ = 0;  // how many of the touched slots `gather` has looked at
};

template <class Semiring>
RowChart<Semiring>::RowChart(const RowTables<Semiring>& tables, std::span<const Letter> letters, bool with_shadow,
                             Budget& budget)
    : tables_(tables),
      budget_(budget),
      reserved_bytes_(bytes_before_filling(tables.layout(), letters.size())),
      memory_(budget, reserved_bytes_, kWeightedChart),
      letters_(letters.begin(), letters.end()),
      scales_(letters.size(), Semiring::kOne),
      allowed_(2 * tables.layout().words_per_set() * (letters.size() + 1)) {
  if (tables.layout().backward()) std::ranges::reverse(letters_);
  for (Position end = 1; end <= length(); ++end) {
    tables.layout().allow(end < length() ? letters_[end] : Letter(), allowed(end));
  }
  for (Position begin = 0; begin < length(); begin += kStripWidth) {
    strips_.push_back({begin, tables.take_arena(with_shadow)});
  }
}

// A tile is the columns of one strip that end in one strip. Those on one diagonal do not depend on each other.
template <class Semiring>
bool RowChart<Semiring>::fill() {
  if (kNeedsScales<Semiring>) scale_by_tokens();
  clear_strips();
  if (!fill_diagonal(0)) return false;
  if (kNeedsScales<Semiring> && correct_scales()) {
    clear_strips();
    if (!fill_diagonal(0)) return false;
  }
  for (std::size_t diagonal = 1; diagonal < strips_.size(); ++diagonal) {
    if (!fill_diagonal(diagonal)) return false;
  }
  return true;
}

template <class Semiring>
double RowChart<Semiring>::log_total() const {
  double total = Semiring::to_log(root_weight());
  for (const double scale : scales_) total -= Semiring::to_log(scale);
  return total;
}

// So that each token's likeliest reading weighs about 1. Powers of two change no digit.
template <class Semiring>
void RowChart<Semiring>::scale_by_tokens() {
  constexpr double kSmallestScaled = 1e-290;
  for (Position position = 0; position < length(); ++position) {
    double heaviest = 0;
    tables_.layout().for_each_entry(letters_[position], [&](Slot, const UnitStep* step) {
      heaviest = std::max(heaviest, step != nullptr ? tables_.weights().step(*step) : 1);
    });
    if (heaviest > kSmallestScaled) scales_[position] = std::ldexp(1, -std::ilogb(heaviest));
  }
}

// The rules above the tokens have weights too. The longest spans of the first diagonal tell how fast those mount up.
// Says whether that is fast enough to need other scales.
template <class Semiring>
bool RowChart<Semiring>::correct_scales() {
  constexpr double kHarmlessDrift = 400;  // binary digits, of the 1,022 that a double has on either side of 1
  double digits = 0;
  double tokens = 0;
  for (const RowStrip& strip : strips_) {
    const Position last = std::min(strip.begin + kStripWidth, length());
    Position longest = 0;
    double heaviest = 1;
    for (Position start = strip.begin; start + longest < last; ++start) {
      for (Position end = last; end > start + longest; --end) {
        const WeightedCell found = cell(start, end);
        if (found.size == 0) continue;
        longest = end - start;
        heaviest = *std::max_element(found.values, found.values + found.size);
      }
    }
    digits += std::log2(heaviest);
    tokens += longest;
  }
  if (strips_.size() == 1 || tokens == 0 || std::abs(digits) / tokens * length() < kHarmlessDrift) return false;
  for (double& scale : scales_) scale *= std::exp2(-digits / tokens);
  return true;
}

template <class Semiring>
void RowChart<Semiring>::clear_strips() {
  for (RowStrip& strip : strips_) {
    strip.arena->clear();
    strip.columns.assign(length() - strip.begin, {});
    strip.waiting_ends.clear();
  }
}

template <class Semiring>
bool RowChart<Semiring>::fill_diagonal(std::size_t diagonal) {
  std::atomic<bool> in_range = true;
  const std::size_t tiles = strips_.size() - diagonal;
  parallel_for(tiles, length() < kShortestThreadedInput ? 1 : budget_.threads(), [&](std::size_t i) {
    if (in_range && !fill_tile(strips_[i], diagonal)) in_range = false;
  });
  memory_.resize(reserved_bytes_ += new_bytes_.exchange(0));
  return in_range;
}

template <class Semiring>
bool RowChart<Semiring>::fill_tile(RowStrip& strip, std::size_t diagonal) {
  const RangeWatch watch;
  const auto scratch = tables_.take_scratch();
  const auto first = static_cast<Position>(strip.begin + diagonal * kStripWidth);
  for (Position end = first + 1; end <= std::min(first + kStripWidth, length()); ++end) {
    const std::size_t before = strip.arena->bytes_used();
    ColumnFiller(*this, strip, end, *scratch).run();
    budget_.require(new_bytes_ += strip.arena->bytes_used() - before, kWeightedChart);
    budget_.poll();
  }
  return !kNeedsScales<Semiring> || !watch.exceeded();
}

template class RowChart<ViterbiSemiring>;
template class RowChart<RealSemiring>;
template class RowChart<LogSemiring>;

}  // namespace cyk
