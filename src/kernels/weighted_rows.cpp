#include "kernels/weighted_rows.h"

#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weighted_rows.cpp"
#define CYK_KERNEL_USES_DOUBLES
#include "kernels/simd.h"
#include "kernels/weighted_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::kernels::HWY_NAMESPACE {
namespace {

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

// Moves what `wanted` allows from `dense` to `cell`.
template <class Semiring>
HWY_INLINE void list_dense(double* dense, std::uint32_t symbol_count, const std::uint64_t* wanted,
                           WeightedCell& given_cell) {
  const WeightedCell cell = given_cell;
  const auto zero = hn::Set(kWide, Semiring::kZero);
  std::uint32_t size = 0;
  for (std::uint32_t first = 0; first < symbol_count; first += 64) {
    const std::uint32_t lanes = std::min(symbol_count - first, 64U);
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

template <class Semiring>
void close_by_child(WeightedCell& given_cell, const ClosureBlocks& given_closure, std::uint32_t symbol_count,
                    const std::uint64_t* wanted, double* dense) {
  const WeightedCell cell = given_cell;
  const ClosureBlocks closure = given_closure;
  for (std::uint32_t i = 0; i < cell.size; ++i) {
    const double child = cell.values[i];
    const std::uint32_t end = closure.first_block[cell.symbols[i] + 1];
    for (std::size_t block = closure.first_block[cell.symbols[i]]; block < end; ++block) {
      add_row<Semiring, kBlockLanes>(closure.weights + block * kBlockLanes, child, dense + closure.others[block]);
    }
  }
  list_dense<Semiring>(dense, symbol_count, wanted, given_cell);
}

template <class Semiring>
void close_by_ancestor(WeightedCell& cell, const ClosureBlocks& given_closure, std::uint32_t symbol_count,
                       const std::uint64_t* wanted, double* dense) {
  const ClosureBlocks closure = given_closure;
  double* const sums = dense + round_up(symbol_count, kBlockLanes);
  for (std::uint32_t i = 0; i < cell.size; ++i) dense[cell.symbols[i]] = cell.values[i];
  for (std::size_t key = 0; key < closure.key_count; ++key) {
    for (std::uint32_t lane = 0; lane < kBlockLanes; lane += kWideLanes) {
      auto sum = hn::Set(kWide, Semiring::kZero);
      for (std::size_t block = closure.first_block[key]; block < closure.first_block[key + 1]; ++block) {
        sum = multiply_add(Semiring(), hn::Load(kWide, closure.weights + block * kBlockLanes + lane),
                           hn::Set(kWide, dense[closure.others[block]]), sum);
      }
      hn::Store(sum, kWide, sums + key * kBlockLanes + lane);
    }
  }
  for (std::size_t i = 0; i < closure.key_count * kBlockLanes; i += kBlockLanes)
    move_row<Semiring, kBlockLanes>(sums + i, dense + i);
  list_dense<Semiring>(dense, symbol_count, wanted, cell);
}

template <class Semiring, std::uint32_t kWidth>
constexpr RowKernels kRowKernels = {advance<Semiring, kWidth>, drain<Semiring, kWidth>, expect<Semiring, kWidth>};

template <class Semiring, std::uint32_t... kSteps>
constexpr WeightedKernels make_kernels(std::integer_sequence<std::uint32_t, kSteps...>) {
  return {{kRowKernels<Semiring, (kSteps + 1) * kLaneStep>...},
          read_flags,
          gather<Semiring>,
          close_by_child<Semiring>,
          close_by_ancestor<Semiring>};
}

template <class Semiring>
constexpr WeightedKernels kKernels =
    make_kernels<Semiring>(std::make_integer_sequence<std::uint32_t, kMaxLanes / kLaneStep>());

const WeightedKernels* viterbi_kernels() { return &kKernels<ViterbiSemiring>; }
const WeightedKernels* real_kernels() { return &kKernels<RealSemiring>; }
const WeightedKernels* log_kernels() { return &kKernels<LogSemiring>; }

}  // namespace
}  // namespace cyk::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cyk::kernels {

const WeightedKernels& weighted_kernels(ViterbiSemiring) { return *CYK_DISPATCH(viterbi_kernels)(); }
const WeightedKernels& weighted_kernels(RealSemiring) { return *CYK_DISPATCH(real_kernels)(); }
const WeightedKernels& weighted_kernels(LogSemiring) { return *CYK_DISPATCH(log_kernels)(); }

}  // namespace cyk::kernels
#endif
