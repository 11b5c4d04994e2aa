#include "engines/weighted/row_chart.h"

#include <ranges>

#include "base/parallel.h"
#include "semiring/range_watch.h"

namespace cyk {
namespace {

using kernels::WaitingList;
using kernels::WeightedCell;

constexpr std::string_view kWeightedChart = "the weighted chart";
// Shorter inputs have too few strips to share out.
constexpr Position kShortestThreadedInput = 65;

template <class Semiring>
constexpr bool kNeedsScales = std::is_same_v<Semiring, RealSemiring>;

std::size_t row_alignment(std::size_t width) {
  return (width % kernels::kBlockLanes == 0 ? kernels::kBlockLanes : kernels::kLaneStep) * sizeof(double);
}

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
        cell_words_(words_for_bits(layout_.cell_slot_count())),
        allowed_(chart.allowed(end)),
        scratch_(scratch),
        width_(kernels::round_up(lanes_, kernels::kLaneStep)),
        sums_(scratch.sums) {
    sums_.stride = kernels::round_up(lanes_, kernels::kBlockLanes);
  }

  void run() {
    for (const Position split : std::views::reverse(strip_.waiting_ends)) {
      if (split < strip_.begin + lanes_) break;
      advance(split, chart_.cell(split, end_));
    }
    if (!advanced_ && end_ > strip_.begin + lanes_) return;
    finish_cells();
    if (!pack_rows() || end_ == chart_.length()) return;
    column_.waiting = arena_.take_filled(layout_.cell_slot_count(), WaitingList());
    column_.unexpected = copy_into(arena_, allowed_.from, cell_words_);
    strip_.waiting_ends.push_back(end_);
    if (chart_.purpose_ == ChartPurpose::prefixes) expect(column_, allowed_.from);
  }

 private:
  void advance(Position split, const WeightedCell& cell) {
    RowColumn& left = strip_.columns[split - strip_.begin - 1];
    if (cell.size == 0 || left.waiting == nullptr) return;
    expect(left, cell.members);
    kernels_.rows(left.rows.width).advance(cell, left.waiting, sums_);
    advanced_ = true;
  }

  // The shortest span first, since each is a right child in the longer ones.
  void finish_cells() {
    for (Position lane = lanes_; lane-- > 0;) {
      const Position start = strip_.begin + lane;
      WeightedCell cell = start + 1 == end_ ? enter_token() : gather(lane);
      if (cell.size == 0) continue;
      close(cell, start + 1 == end_);
      if (column_.cells == nullptr) column_.cells = arena_.take_filled(lanes_, WeightedCell{});
      column_.cells[lane] = {copy_into(arena_, cell.symbols, cell.size), copy_into(arena_, cell.values, cell.size),
                             cell.size, cell.members};
      if (lane > 0) advance(start, cell);
    }
    // Only now, since a vector load just after a store to one of its lanes would stall.
    const kernels::RowAccumulator sums = sums_;
    for (Position lane = 0; column_.cells != nullptr && lane < lanes_; ++lane) {
      const WeightedCell cell = column_.cells[lane];
      for (std::uint32_t i = 0; i < cell.size; ++i) sums.touch(cell.symbols[i])[lane] = cell.values[i];
    }
  }

  void close(WeightedCell& cell, bool is_token) {
    // About as many blocks by ancestor cost what one symbol does by child.
    constexpr std::size_t kBlocksPerSymbol = 16;
    const bool by_child = is_token || tables_.closure_by_ancestor().size() > kBlocksPerSymbol * cell.size;
    const ClosureTable& closure = by_child ? tables_.closure_by_child() : tables_.closure_by_ancestor();
    cell.members = arena_.take<std::uint64_t>(cell_words_);
    (by_child ? kernels_.close_by_child : kernels_.close_by_ancestor)(cell, closure.blocks(), layout_.cell_slot_count(),
                                                                      allowed_.before, scratch_.dense);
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

  WeightedCell gather(Position lane) const {
    WeightedCell cell{scratch_.cell_symbols.data(), scratch_.cell_values.data(), 0};
    kernels_.gather(sums_, lane, layout_.cell_slot_count(), allowed_.before, cell);
    return cell;
  }

  // Moves the sums that the next token allows into the column, and says whether there are any.
  bool pack_rows() {
    const std::span<std::uint64_t> touched = scratch_.touched;
    kernels_.read_flags(sums_.flags, touched);
    auto* const live = arena_.take<std::uint64_t>(touched.size());
    auto* const ranks = arena_.take<std::uint32_t>(touched.size());
    std::uint32_t count = 0;
    for (std::size_t word = 0; word < touched.size(); ++word) {
      live[word] = touched[word] & allowed_.before[word];
      ranks[word] = std::exchange(count, count + static_cast<std::uint32_t>(std::popcount(live[word])));
    }
    auto* const rows = arena_.take<double>(std::size_t{count} * width_, row_alignment(width_));
    kernels_.rows(width_).drain(sums_, touched, live, rows);
    if (count > 0) column_.rows = {live, ranks, rows, width_};
    return count > 0;
  }

  // Applies the rules of each right child to a column's rows, once for all the spans that start there. That waits for
  // the first such span, since many right children never get one.
  void expect(RowColumn& column, const std::uint64_t* right_children) {
    for (std::size_t word = 0; word < cell_words_; ++word) {
      const std::uint64_t fresh = column.unexpected[word] & right_children[word];
      column.unexpected[word] &= ~fresh;
      for_each_bit({&fresh, 1}, [&](std::size_t bit) { expect_one(column, Slot(word * 64 + bit)); });
    }
  }

  void expect_one(RowColumn& column, Slot right) {
    const std::size_t width = column.rows.width;
    const kernels::RightChildRules& rules = layout_.pairs()[right];
    WaitingList& list = column.waiting[right.value];
    list.heads = arena_.take<std::uint32_t>(rules.head_count);
    list.rows = arena_.borrow<double>(rules.head_count * width, row_alignment(width));
    list.prefixes = scratch_.prefixes.data();
    const kernels::RuleContext context = layout_.pairs().context(tables_.pair_weights(), column.rows);
    kernels_.rows(column.rows.width).expect(rules, context, scratch_.chunk_zeros, list);
    arena_.keep_until(list.rows + list.head_count * width);
    list.prefixes = copy_into(arena_, list.prefixes, list.prefix_count);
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
  std::size_t cell_words_;
  RowLayout::Allowed allowed_;
  RowScratch& scratch_;
  std::uint32_t width_;
  kernels::RowAccumulator sums_;
  bool advanced_ = false;
};

template <class Semiring>
RowChart<Semiring>::RowChart(const RowTables<Semiring>& tables, std::span<const Letter> letters, ChartPurpose purpose,
                             Budget& budget)
    : tables_(tables),
      purpose_(purpose),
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
    strips_.push_back({begin, tables.take_arena(purpose == ChartPurpose::outside)});
  }
}

// The first strips have the largest arenas, and the next chart should take those first. The rest are freed.
template <class Semiring>
RowChart<Semiring>::~RowChart() {
  constexpr std::size_t kMostArenasKept = 4;
  for (; !strips_.empty(); strips_.pop_back()) {
    RowArena& arena = *strips_.back().arena;
    if (strips_.size() > kMostArenasKept)
      arena.release();
    else
      arena.clear();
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
  const double correction = std::exp2(-digits / tokens);
  if (!std::ranges::all_of(scales_, [&](double scale) { return std::isnormal(scale * correction); })) return false;
  for (double& scale : scales_) scale *= correction;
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
