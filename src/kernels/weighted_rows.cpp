#include "kernels/weighted_rows.h"

#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weighted_rows.cpp"
#define CYK_KERNEL_USES_DOUBLES
#include "kernels/simd.h"
// clang-format off
#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>  // must follow simd.h
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace cyk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace kernels;

// A row is wide vectors, and then perhaps one narrow one.
constexpr hn::CappedTag<double, kBlockLanes> kWide;
constexpr hn::CappedTag<double, kLaneStep> kNarrow;
constexpr std::uint32_t kWideLanes = hn::MaxLanes(kWide);
constexpr bool kHasNarrow = kWideLanes > kLaneStep;

// sum + left × right, in each lane.
template <class Vector>
HWY_INLINE Vector multiply_add(ViterbiSemiring, Vector left, Vector right, Vector sum) {
  return hn::Max(hn::Add(left, right), sum);
}

template <class Vector>
HWY_INLINE Vector multiply_add(RealSemiring, Vector left, Vector right, Vector sum) {
  return hn::MulAdd(left, right, sum);
}

template <class Vector>
HWY_NOINLINE Vector multiply_add(LogSemiring, Vector left, Vector right, Vector sum) {
  constexpr double kNoEffect = -50;  // e to this power vanishes beside 1
  const hn::DFromV<Vector> tag;
  const Vector product = hn::Add(left, right);
  const Vector low = hn::Min(product, sum);
  const Vector high = hn::Max(product, sum);
  const auto matters = hn::Gt(low, hn::Add(high, hn::Set(tag, kNoEffect)));
  if (hn::AllFalse(tag, matters)) return high;
  const Vector gap = hn::IfThenElseZero(matters, hn::Sub(low, high));
  return hn::Add(high, hn::IfThenElseZero(matters, hn::Log1p(tag, hn::Exp(tag, gap))));
}

template <class Tag>
HWY_INLINE double sum_lanes(RealSemiring, Tag tag, hn::Vec<Tag> lanes) {
  return hn::GetLane(hn::SumOfLanes(tag, lanes));
}

template <class Tag>
HWY_INLINE double sum_lanes(LogSemiring, Tag tag, hn::Vec<Tag> lanes) {
  std::array<double, hn::MaxLanes(Tag())> values{};
  hn::StoreU(lanes, tag, values.data());
  double sum = LogSemiring::kZero;
  for (const double value : values) sum = LogSemiring::plus(sum, value);
  return sum;
}

template <class Semiring, class Tag>
HWY_INLINE void add_vector(Tag tag, const double* HWY_RESTRICT row, double factor, double* HWY_RESTRICT sum) {
  hn::StoreU(multiply_add(Semiring(), hn::LoadU(tag, row), hn::Set(tag, factor), hn::LoadU(tag, sum)), tag, sum);
}

template <class Semiring, std::uint32_t kWidth>
HWY_INLINE void add_row(const double* HWY_RESTRICT row, double factor, double* HWY_RESTRICT sum) {
  constexpr std::uint32_t kWhole = kWidth - kWidth % kWideLanes;
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i != kWhole; i += kWideLanes) add_vector<Semiring>(kWide, row + i, factor, sum + i);
  if constexpr (kWhole < kWidth) add_vector<Semiring>(kNarrow, row + kWhole, factor, sum + kWhole);
}

template <class Semiring, std::uint32_t kWidth>
HWY_INLINE void clear_row(double* row) {
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i < kWidth; i += kWideLanes) hn::Store(hn::Set(kWide, Semiring::kZero), kWide, row + i);
}

template <class Semiring, std::uint32_t kWidth>
HWY_INLINE void move_row(double* HWY_RESTRICT row, double* HWY_RESTRICT target) {
  constexpr std::uint32_t kWhole = kWidth - kWidth % kWideLanes;
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i != kWhole; i += kWideLanes) hn::StoreU(hn::Load(kWide, row + i), kWide, target + i);
  if constexpr (kWhole < kWidth) hn::StoreU(hn::Load(kNarrow, row + kWhole), kNarrow, target + kWhole);
  clear_row<Semiring, kWidth>(row);
}

HWY_INLINE std::uint32_t lowest_bit(std::uint64_t word) {
  return static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(word));
}

// All the bits below the lowest of `word`; all of them if it is 0.
HWY_INLINE std::uint64_t below_lowest(std::uint64_t word) { return ~word & (word - 1); }

// The rows of 64 neighbouring symbols.
struct RowsOfWord {
  RowsOfWord() = default;
  HWY_INLINE RowsOfWord(const PackedRows& rows, std::size_t word)
      : live(rows.live[word]), first(rows.rows + std::size_t{rows.ranks[word]} * rows.width) {}

  HWY_INLINE double* row(std::uint32_t bit, std::size_t width) const {
    return first + hwy::PopCount(live & ((std::uint64_t{1} << bit) - 1)) * width;
  }

  std::uint64_t live = 0;
  double* first = nullptr;
};

// The ranges of a chunk's rules whose left children are live. Live neighbours make one range, which saves branches.
class LiveRules {
 public:
  HWY_INLINE LiveRules(const RuleChunk& chunk, const RuleContext& context)
      : next_block_(chunk.left_children.data()),
        end_block_(next_block_ + chunk.left_children.size()),
        left_(context.left),
        first_rule_(context.first_rule) {}

  HWY_INLINE bool next() {
    while (found_ == 0) {
      if (next_block_ == end_block_) return false;
      found_ = next_block_->mask & left_.live[next_block_->word];
      ++next_block_;
    }
    const LeftChildren& block = next_block_[-1];
    const std::uint64_t before = below_lowest(found_);
    const std::uint64_t through = below_lowest(block.mask & ~found_ & ~before);
    begin = first_rule_[block.first + hwy::PopCount(block.mask & before)];
    end = first_rule_[block.first + hwy::PopCount(block.mask & through)];
    found_ &= ~through;
    rows = RowsOfWord(left_, block.word);
    return true;
  }

  std::size_t begin = 0;
  std::size_t end = 0;
  RowsOfWord rows;

 private:
  const LeftChildren* next_block_;
  const LeftChildren* end_block_;
  const PackedRows& left_;
  const std::uint32_t* first_rule_;
  std::uint64_t found_ = 0;
};

template <class Semiring, std::uint32_t kWidth>
void advance(const WeightedCell& cell, const WaitingList* waiting, RowAccumulator sums) {
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const double right = cell.values[i];
    const WaitingList list = waiting[cell.symbols[i]];
    // Lists are short and cold, so the processor's own prefetching would start too late.
    const WaitingList& next = waiting[cell.symbols[std::min(i + 1, cell.size - 1)]];
    hwy::Prefetch(next.heads);
    hwy::Prefetch(next.rows);
    for (std::size_t j = 0; j < list.head_count; ++j) {
      add_row<Semiring, kWidth>(list.rows + j * kWidth, right, sums.touch(list.heads[j]));
    }
    for (const WaitingPrefix prefix : std::span(list.prefixes, list.prefix_count)) {
      add_row<Semiring, kWidth>(prefix.row, right, sums.touch(prefix.head));
    }
  }
}

template <class Semiring, std::uint32_t kWidth>
void drain(RowAccumulator sums, std::span<const std::uint64_t> touched, const std::uint64_t* live, double* target) {
  for (std::size_t word = 0; word < touched.size(); ++word) {
    if (touched[word] == 0) continue;
    double* const first = sums.rows + word * 64 * sums.stride;
    for (std::uint64_t rest = live[word]; rest != 0; rest &= rest - 1, target += kWidth) {
      move_row<Semiring, kWidth>(first + lowest_bit(rest) * sums.stride, target);
    }
    for (std::uint64_t rest = touched[word] & ~live[word]; rest != 0; rest &= rest - 1) {
      clear_row<Semiring, kWidth>(first + lowest_bit(rest) * sums.stride);
    }
    std::memset(sums.flags + word * 64, 0, 64);
  }
}

void expect_prefixes(const RightChildRules& rules, const RuleContext& context, WaitingList& list) {
  WaitingPrefix* next = list.prefixes;
  for (const LeftChildren block : rules.prefix_children) {
    const RowsOfWord rows(context.left, block.word);
    for (std::uint64_t rest = block.mask & rows.live; rest != 0; rest &= rest - 1) {
      *next++ = {rows.row(lowest_bit(rest), context.left.width),
                 context.prefixes[block.first + hwy::PopCount(block.mask & below_lowest(rest))]};
    }
  }
  list.prefix_count = static_cast<std::uint32_t>(next - list.prefixes);
}

template <class Semiring, std::uint32_t kWidth>
void expect(const RightChildRules& rules, const RuleContext& given_context, double* zeros, WaitingList& list) {
  constexpr std::size_t kStride = round_up(kWidth, kBlockLanes);
  const RuleContext context = given_context;  // a copy stays in registers
  double* const rows = list.rows;
  std::uint32_t* const heads = list.heads;
  std::size_t count = 0;
  for (const RuleChunk& chunk : rules.chunks) {
    std::uint64_t touched = 0;
    for (LiveRules live(chunk, context); live.next();) {
      for (std::size_t i = live.begin; i != live.end; ++i) {
        const std::uint32_t head = context.rules[i] % kChunkHeads;
        touched |= std::uint64_t{1} << head;
        add_row<Semiring, kWidth>(live.rows.row(context.rules[i] / kChunkHeads, kWidth), context.weights[i],
                                  zeros + head * kStride);
      }
    }
    for (; touched != 0; touched &= touched - 1, ++count) {
      move_row<Semiring, kWidth>(zeros + lowest_bit(touched) * kStride, rows + count * kWidth);
      heads[count] = chunk.heads[lowest_bit(touched)];
    }
  }
  list.head_count = static_cast<std::uint32_t>(count);
  if (rules.prefix_count != 0) expect_prefixes(rules, context, list);
}

// Lane 0 is the lowest bit, since every supported processor is little-endian.
template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag tag, Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return bits;
}

HWY_INLINE std::uint64_t read_64_flags(const std::uint8_t* flags) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag))
    word |= bits_of(tag, hn::Ne(hn::Load(tag, flags + i), hn::Zero(tag))) << i;
  return word;
}

void read_flags(const std::uint8_t* flags, std::span<std::uint64_t> words) {
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = read_64_flags(flags + 64 * i);
}

template <class Semiring>
void gather(RowAccumulator sums, std::uint32_t lane, std::uint32_t symbol_count, const std::uint64_t* wanted,
            WeightedCell& cell) {
  std::uint32_t* const symbols = cell.symbols;
  double* const values = cell.values;
  std::size_t size = 0;
  for (std::uint32_t first = 0; first < symbol_count; first += 64) {
    std::uint64_t rest = read_64_flags(sums.flags + first) & wanted[first / 64];
    if (symbol_count - first < 64) rest &= (std::uint64_t{1} << (symbol_count - first)) - 1;
    for (; rest != 0; rest &= rest - 1) {
      const std::uint32_t symbol = first + lowest_bit(rest);
      const double value = sums.rows[std::size_t{symbol} * sums.stride + lane];
      symbols[size] = symbol;
      values[size] = value;
      size += value > Semiring::kZero ? 1 : 0;
    }
  }
  cell.size = static_cast<std::uint32_t>(size);
}

template <class Semiring>
void close(WeightedCell& given_cell, const ClosureRows& given_closure, const std::uint64_t* wanted, double* dense) {
  const WeightedCell cell = given_cell;
  const ClosureRows closure = given_closure;
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const double child = cell.values[i];
    const std::uint32_t end = closure.first_block[cell.symbols[i] + 1];
    for (std::size_t block = closure.first_block[cell.symbols[i]]; block < end; ++block) {
      add_row<Semiring, kBlockLanes>(closure.weights + block * kBlockLanes, child,
                                     dense + closure.first_ancestor[block]);
    }
  }
  const auto zero = hn::Set(kWide, Semiring::kZero);
  std::uint32_t size = 0;
  for (std::uint32_t first = 0; first < closure.symbol_count; first += 64) {
    const std::uint32_t lanes = std::min(closure.symbol_count - first, 64U);
    std::uint64_t live = 0;
    for (std::uint32_t i = 0; i < lanes; i += kWideLanes) {
      live |= bits_of(kWide, hn::Gt(hn::Load(kWide, dense + first + i), zero)) << i;
    }
    cell.members[first / 64] = live & wanted[first / 64];
    if (live == 0) continue;
    for (live &= wanted[first / 64]; live != 0; live &= live - 1, ++size) {
      cell.symbols[size] = first + lowest_bit(live);
      cell.values[size] = dense[first + lowest_bit(live)];
    }
    for (std::uint32_t i = 0; i < lanes; i += kWideLanes) hn::Store(zero, kWide, dense + first + i);
  }
  given_cell.size = size;
}

// The reverse of add_row, for the rows that share a factor.
template <class Semiring>
class RowsBack {
 public:
  HWY_INLINE RowsBack(std::uint32_t width, double factor, std::size_t shadow)
      : width_(width), factor_(factor), shadow_(shadow) {}

  // Passes `outside` on to the row's shadow.
  HWY_INLINE void pass(double* row, const double* outside) {
    std::uint32_t i = 0;
    for (; i + kWideLanes <= width_; i += kWideLanes) pass_vector(kWide, row + i, outside + i, wide_);
    if (kHasNarrow && i < width_) pass_vector(kNarrow, row + i, outside + i, narrow_);
  }

  // The factor's outside weight.
  HWY_INLINE double total() const {
#if HWY_MAX_BYTES >= 64
    const auto one = hn::Set(kNarrow, Semiring::kOne);
    const auto half = multiply_add(Semiring(), hn::LowerHalf(kNarrow, wide_), one, narrow_);
    return sum_lanes(Semiring(), kNarrow, multiply_add(Semiring(), hn::UpperHalf(kNarrow, wide_), one, half));
#else
    return sum_lanes(Semiring(), kWide, wide_);
#endif
  }

 private:
  template <class Tag>
  HWY_INLINE void pass_vector(Tag tag, double* row, const double* outside, hn::Vec<Tag>& product) const {
    add_vector<Semiring>(tag, outside, factor_, row + shadow_);
    product = multiply_add(Semiring(), hn::LoadU(tag, outside), hn::LoadU(tag, row), product);
  }

  hn::Vec<decltype(kWide)> wide_ = hn::Set(kWide, Semiring::kZero);
  hn::Vec<decltype(kNarrow)> narrow_ = hn::Set(kNarrow, Semiring::kZero);
  std::uint32_t width_;
  double factor_;
  std::size_t shadow_;
};

template <class Semiring>
void advance_back(const WeightedCell& cell, const WaitingList* waiting, std::uint32_t width,
                  const double* const* outside, std::size_t shadow) {
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const WaitingList list = waiting[cell.symbols[i]];
    if (list.empty()) continue;
    RowsBack<Semiring> rows(width, cell.values[i], shadow);
    for (std::size_t j = 0; j < list.head_count; ++j) {
      if (const double* const given = outside[list.heads[j]]) rows.pass(list.rows + j * width, given);
    }
    for (const WaitingPrefix prefix : std::span(list.prefixes, list.prefix_count)) {
      if (const double* const given = outside[prefix.head]) rows.pass(prefix.row, given);
    }
    cell.values[i + shadow] = Semiring::plus(cell.values[i + shadow], rows.total());
  }
}

template <class Semiring>
void close_back(const WeightedCell& cell, const ClosureRows& closure, double* dense, std::size_t shadow) {
  for (std::uint32_t i = 0; i < cell.size; ++i) dense[cell.symbols[i]] = cell.values[i + shadow];
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    auto sum = hn::Set(kWide, Semiring::kZero);
    const std::uint32_t end = closure.first_block[cell.symbols[i] + 1];
    for (std::size_t block = closure.first_block[cell.symbols[i]]; block < end; ++block) {
      for (std::uint32_t lane = 0; lane < kBlockLanes; lane += kWideLanes) {
        sum = multiply_add(Semiring(), hn::Load(kWide, closure.weights + block * kBlockLanes + lane),
                           hn::Load(kWide, dense + closure.first_ancestor[block] + lane), sum);
      }
    }
    cell.values[i + shadow] = sum_lanes(Semiring(), kWide, sum);
  }
  for (std::uint32_t i = 0; i < cell.size; ++i) dense[cell.symbols[i]] = Semiring::kZero;
}

template <class Semiring>
void expect_back(const RightChildRules& rules, const RuleContext& given_context, const double* const* outside,
                 std::size_t shadow, double* gradient) {
  const std::uint32_t width = given_context.left.width;
  const RuleContext context = given_context;
  for (const RuleChunk chunk : rules.chunks) {
    for (LiveRules live(chunk, context); live.next();) {
      for (std::size_t i = live.begin; i != live.end; ++i) {
        RowsBack<Semiring> rows(width, context.weights[i], shadow);
        rows.pass(live.rows.row(context.rules[i] / kChunkHeads, width),
                  outside[chunk.heads[context.rules[i] % kChunkHeads]]);
        gradient[i] = Semiring::plus(gradient[i], rows.total());
      }
    }
  }
}

template <class Semiring, std::uint32_t kWidth>
constexpr RowKernels kRowKernels = {advance<Semiring, kWidth>, drain<Semiring, kWidth>, expect<Semiring, kWidth>};

template <class Semiring, std::uint32_t... kSteps>
constexpr WeightedKernels make_kernels(std::integer_sequence<std::uint32_t, kSteps...>) {
  return {{kRowKernels<Semiring, (kSteps + 1) * kLaneStep>...}, read_flags, gather<Semiring>, close<Semiring>};
}

template <class Semiring>
constexpr WeightedKernels kKernels =
    make_kernels<Semiring>(std::make_integer_sequence<std::uint32_t, kMaxLanes / kLaneStep>());

template <class Semiring>
constexpr OutsideKernels kOutsideKernels = {advance_back<Semiring>, close_back<Semiring>, expect_back<Semiring>};

const WeightedKernels* viterbi_kernels() { return &kKernels<ViterbiSemiring>; }
const WeightedKernels* real_kernels() { return &kKernels<RealSemiring>; }
const WeightedKernels* log_kernels() { return &kKernels<LogSemiring>; }
const OutsideKernels* real_outside_kernels() { return &kOutsideKernels<RealSemiring>; }
const OutsideKernels* log_outside_kernels() { return &kOutsideKernels<LogSemiring>; }

}  // namespace
}  // namespace cyk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cyk::kernels {

const WeightedKernels& weighted_kernels(ViterbiSemiring) { return *CYK_DISPATCH(viterbi_kernels)(); }
const WeightedKernels& weighted_kernels(RealSemiring) { return *CYK_DISPATCH(real_kernels)(); }
const WeightedKernels& weighted_kernels(LogSemiring) { return *CYK_DISPATCH(log_kernels)(); }
const OutsideKernels& outside_kernels(RealSemiring) { return *CYK_DISPATCH(real_outside_kernels)(); }
const OutsideKernels& outside_kernels(LogSemiring) { return *CYK_DISPATCH(log_outside_kernels)(); }

}  // namespace cyk::kernels
#endif
