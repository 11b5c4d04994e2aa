#include "kernels/weighted_rows.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weighted_rows.cpp"
#include "kernels/simd.h"
// clang-format off
#include <hwy/contrib/math/math-inl.h>  // must follow simd.h
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace cyk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace kernels;

using Tag = hn::CappedTag<double, kLaneGroup>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::uint32_t kLanes = hn::MaxLanes(kTag);

// sum + left × right, in each lane.
HWY_INLINE Vector multiply_add(ViterbiSemiring, Vector left, Vector right, Vector sum) {
  return hn::Max(hn::Add(left, right), sum);
}

HWY_INLINE Vector multiply_add(RealSemiring, Vector left, Vector right, Vector sum) {
  return hn::MulAdd(left, right, sum);
}

HWY_NOINLINE Vector multiply_add(LogSemiring, Vector left, Vector right, Vector sum) {
  constexpr double kNoEffect = -50;  // e to this power vanishes beside 1
  const Vector product = hn::Add(left, right);
  const Vector low = hn::Min(product, sum);
  const Vector high = hn::Max(product, sum);
  const auto matters = hn::Gt(low, hn::Add(high, hn::Set(kTag, kNoEffect)));
  if (hn::AllFalse(kTag, matters)) return high;
  const Vector gap = hn::IfThenElseZero(matters, hn::Sub(low, high));
  return hn::Add(high, hn::IfThenElseZero(matters, hn::Log1p(kTag, hn::Exp(kTag, gap))));
}

HWY_INLINE double sum_lanes(RealSemiring, Vector lanes) { return hn::GetLane(hn::SumOfLanes(kTag, lanes)); }

HWY_INLINE double sum_lanes(LogSemiring, Vector lanes) {
  std::array<double, kLanes> values{};
  hn::StoreU(lanes, kTag, values.data());
  double sum = LogSemiring::kZero;
  for (const double value : values) sum = LogSemiring::plus(sum, value);
  return sum;
}

template <class Semiring, std::uint32_t kWidth>
HWY_INLINE void add_row(const double* HWY_RESTRICT row, Vector factor, double* HWY_RESTRICT sum) {
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i < kWidth; i += kLanes) {
    hn::Store(multiply_add(Semiring(), hn::Load(kTag, row + i), factor, hn::Load(kTag, sum + i)), kTag, sum + i);
  }
}

// The reverse of add_row: passes `outside` on to the row's shadow, and adds the factor's share of it to `product`.
template <class Semiring>
HWY_INLINE Vector add_row_back(double* row, std::uint32_t width, Vector factor, const double* outside,
                               std::size_t shadow, Vector product) {
  for (std::uint32_t i = 0; i < width; i += kLanes) {
    const Vector given = hn::Load(kTag, outside + i);
    double* const passed = row + shadow + i;
    hn::Store(multiply_add(Semiring(), given, factor, hn::Load(kTag, passed)), kTag, passed);
    product = multiply_add(Semiring(), given, hn::Load(kTag, row + i), product);
  }
  return product;
}

// Visits the pairs whose left child is live.
class LivePairs {
 public:
  HWY_INLINE explicit LivePairs(const Expectation& work)
      : rest_(work.left_children), pairs_(work.rules.pairs), left_(work.left) {}

  HWY_INLINE bool next() {
    for (found_ &= found_ - 1; found_ == 0; rest_ = rest_.subspan(1)) {
      if (rest_.empty()) return false;
      block_ = rest_.front();
      found_ = block_.mask & left_.live[block_.word];
    }
    return true;
  }
  HWY_INLINE const RulePair* pair() const { return pairs_ + block_.first_pair + rank_in(block_.mask); }
  HWY_INLINE double* left_row() const {
    return left_.rows + (left_.ranks[block_.word] + rank_in(left_.live[block_.word])) * left_.width;
  }

 private:
  HWY_INLINE std::size_t rank_in(std::uint64_t word) const { return hwy::PopCount(word & ~found_ & (found_ - 1)); }

  std::span<const LeftChildren> rest_;
  const RulePair* pairs_;
  PackedRows left_;
  LeftChildren block_{};
  std::uint64_t found_ = 0;
};

template <class Semiring, std::uint32_t kWidth>
void advance(const WeightedCell& cell, const WaitingList* waiting, RowAccumulator& sums) {
  RowAccumulator adder = sums;
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const Vector right = hn::Set(kTag, cell.values[i]);
    for (const WaitingRow& item : waiting[cell.symbols[i]]) {
      add_row<Semiring, kWidth>(item.row, right, adder.touch(item.head));
    }
  }
  sums.size = adder.size;
}

template <class Semiring, std::uint32_t kWidth>
std::uint32_t expect(const Expectation& work, RowAccumulator& sums, WaitingRow* helpers) {
  RowAccumulator adder = sums;
  const PairRules rules = work.rules;
  std::uint32_t helper_count = 0;
  for (LivePairs live(work); live.next();) {
    const RulePair* const pair = live.pair();
    double* const left = live.left_row();
    helpers[helper_count] = {left, pair->helper};
    helper_count += pair->helper != kNoHelper;
    for (std::uint32_t rule = pair[0].first_rule, end = pair[1].first_rule; rule < end; ++rule) {
      add_row<Semiring, kWidth>(left, hn::Set(kTag, rules.weights[rule]), adder.touch(rules.heads[rule]));
    }
  }
  sums.size = adder.size;
  return helper_count;
}

template <class Semiring, std::uint32_t kWidth>
void drain(RowAccumulator& sums, std::span<const std::uint32_t> symbols, double* target) {
  double* const rows = sums.rows;
  std::uint8_t* const flags = sums.flags;
  for (const std::uint32_t symbol : symbols) {
    double* const row = rows + std::size_t{symbol} * kWidth;
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < kWidth; i += kLanes) {
      if (target != nullptr) hn::Store(hn::Load(kTag, row + i), kTag, target + i);
      hn::Store(hn::Set(kTag, Semiring::kZero), kTag, row + i);
    }
    if (target != nullptr) target += kWidth;
    flags[symbol] = 0;
  }
}

template <class Semiring>
void close(WeightedCell& cell, const ClosureRows& closure, const std::uint64_t* wanted, double* dense) {
  const ClosureRows rows = closure;
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const Vector child = hn::Set(kTag, cell.values[i]);
    const std::uint32_t end = rows.first_block[cell.symbols[i] + 1];
    for (std::size_t block = rows.first_block[cell.symbols[i]]; block < end; ++block) {
      add_row<Semiring, kLaneGroup>(rows.weights + block * kLaneGroup, child, dense + rows.first_ancestor[block]);
    }
  }
  const Vector zero = hn::Set(kTag, Semiring::kZero);
  std::uint32_t size = 0;
  for (std::uint32_t first = 0; first < rows.width; first += 64) {
    const std::uint32_t lanes = std::min(rows.width - first, 64U);
    std::uint64_t live = 0;
    for (std::uint32_t i = 0; i < lanes; i += kLanes) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(kTag, hn::Gt(hn::Load(kTag, dense + first + i), zero), bits.data());
      live |= std::uint64_t{bits[0]} << i;
    }
    if (live == 0) continue;
    for (live &= wanted[first / 64]; live != 0; live &= live - 1, ++size) {
      cell.symbols[size] = first + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(live));
      cell.values[size] = dense[cell.symbols[size]];
    }
    for (std::uint32_t i = 0; i < lanes; i += kLanes) hn::Store(zero, kTag, dense + first + i);
  }
  cell.size = size;
}

template <class Semiring>
void advance_back(const WeightedCell& cell, const WaitingList* waiting, std::uint32_t width,
                  const double* const* outside, std::size_t shadow) {
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const WaitingList items = waiting[cell.symbols[i]];
    if (items.empty()) continue;
    const Vector right = hn::Set(kTag, cell.values[i]);
    Vector product = hn::Set(kTag, Semiring::kZero);
    for (const WaitingRow& item : items) {
      if (outside[item.head] == nullptr) continue;
      product = add_row_back<Semiring>(item.row, width, right, outside[item.head], shadow, product);
    }
    cell.values[i + shadow] = Semiring::plus(cell.values[i + shadow], sum_lanes(Semiring(), product));
  }
}

template <class Semiring>
void close_back(const WeightedCell& cell, const ClosureRows& closure, double* dense, std::size_t shadow) {
  for (std::uint32_t i = 0; i < cell.size; ++i) dense[cell.symbols[i]] = cell.values[i + shadow];
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    Vector sum = hn::Set(kTag, Semiring::kZero);
    const std::uint32_t end = closure.first_block[cell.symbols[i] + 1];
    for (std::size_t block = closure.first_block[cell.symbols[i]]; block < end; ++block) {
      for (std::uint32_t lane = 0; lane < kLaneGroup; lane += kLanes) {
        sum = multiply_add(Semiring(), hn::Load(kTag, closure.weights + block * kLaneGroup + lane),
                           hn::Load(kTag, dense + closure.first_ancestor[block] + lane), sum);
      }
    }
    cell.values[i + shadow] = sum_lanes(Semiring(), sum);
  }
  for (std::uint32_t i = 0; i < cell.size; ++i) dense[cell.symbols[i]] = Semiring::kZero;
}

template <class Semiring>
void expect_back(const Expectation& work, const double* const* outside, std::size_t shadow, double* gradient) {
  const PairRules rules = work.rules;
  const std::uint32_t width = work.left.width;
  for (LivePairs live(work); live.next();) {
    const RulePair* const pair = live.pair();
    double* const left = live.left_row();
    for (std::uint32_t rule = pair[0].first_rule, end = pair[1].first_rule; rule < end; ++rule) {
      const Vector product = add_row_back<Semiring>(left, width, hn::Set(kTag, rules.weights[rule]),
                                                    outside[rules.heads[rule]], shadow, hn::Set(kTag, Semiring::kZero));
      gradient[rule] = Semiring::plus(gradient[rule], sum_lanes(Semiring(), product));
    }
  }
}

template <class Semiring, std::uint32_t kWidth>
constexpr RowKernels kRowKernels = {advance<Semiring, kWidth>, expect<Semiring, kWidth>, drain<Semiring, kWidth>};

template <class Semiring>
constexpr WeightedKernels kKernels = {{kRowKernels<Semiring, kLaneGroup>, kRowKernels<Semiring, 2 * kLaneGroup>,
                                       kRowKernels<Semiring, 3 * kLaneGroup>, kRowKernels<Semiring, 4 * kLaneGroup>},
                                      close<Semiring>};

template <class Semiring>
constexpr OutsideKernels kOutsideKernels = {advance_back<Semiring>, close_back<Semiring>, expect_back<Semiring>};

}  // namespace

const WeightedKernels* viterbi_kernels() { return &kKernels<ViterbiSemiring>; }
const WeightedKernels* real_kernels() { return &kKernels<RealSemiring>; }
const WeightedKernels* log_kernels() { return &kKernels<LogSemiring>; }
const OutsideKernels* real_outside_kernels() { return &kOutsideKernels<RealSemiring>; }
const OutsideKernels* log_outside_kernels() { return &kOutsideKernels<LogSemiring>; }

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
