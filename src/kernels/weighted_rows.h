// The inner loops of the weighted engine, written once over a semiring, each with its reverse for the outside pass.
//
// A row holds one symbol's weights over the spans that end at one position, a lane for each start. The forward loops
// are in docs/engines/weighted.md. The reverse loops keep the outside weight of each stored number at a fixed distance
// from that number, called the shadow.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "semiring/semirings.h"

namespace cyk::kernels {

// Rows are aligned to, and a multiple of, this many lanes.
constexpr std::uint32_t kLaneGroup = 8;

// The widest row.
constexpr std::uint32_t kMaxLanes = 32;

constexpr std::uint32_t whole_groups(std::uint32_t lanes) { return (lanes + kLaneGroup - 1) / kLaneGroup * kLaneGroup; }

// The symbols that derive one span, and their weights.
struct WeightedCell {
  std::uint32_t* symbols = nullptr;
  double* values = nullptr;
  std::uint32_t size = 0;
};

// The rows of the symbols that are live at one end position, packed in the order of the symbols.
struct PackedRows {
  const std::uint64_t* live = nullptr;   // a bit for each symbol
  const std::uint32_t* ranks = nullptr;  // the number of live symbols before each word of `live`
  double* rows = nullptr;
  std::uint32_t width = 0;

  // The row of `symbol`, or null if it is not live.
  double* find(std::uint32_t symbol) const {
    const std::uint64_t word = live[symbol / 64];
    const std::uint64_t bit = std::uint64_t{1} << (symbol % 64);
    if ((word & bit) == 0) return nullptr;
    return rows +
           (std::size_t{ranks[symbol / 64] + static_cast<std::uint32_t>(std::popcount(word & (bit - 1)))} * width);
  }
};

// All the rules of `head` that wait for one right child: their weights times their left children, summed.
struct WaitingRow {
  double* row;
  std::uint32_t head;
};
using WaitingList = std::span<const WaitingRow>;

// Sums rows by symbol. Between uses every row is zero, every flag is clear and the list is empty.
struct RowAccumulator {
  double* rows = nullptr;  // `width` lanes for each symbol
  std::uint8_t* flags = nullptr;
  std::uint32_t* touched = nullptr;  // the symbols whose flags are set, with room for one more
  std::uint32_t size = 0;
  std::uint32_t width = 0;

  // The symbol's row. It has no branch, which could not be predicted. Loops call it on a local copy of the accumulator,
  // which can live in registers: a store to a flag might alias the original.
  double* touch(std::uint32_t symbol) {
    touched[size] = symbol;
    size += 1U - flags[symbol];
    flags[symbol] = 1;
    return rows + std::size_t{symbol} * width;
  }
};

// Up to 64 left children of one right child, as a word of a bit set. Their pairs are numbered consecutively.
struct LeftChildren {
  std::uint64_t mask;
  std::uint32_t word;
  std::uint32_t first_pair;
};

constexpr std::uint32_t kNoHelper = ~std::uint32_t{0};

// The rules with the same two children: a range that ends where the next pair's begins, and perhaps a helper symbol
// that stands for just this pair, with the weight one.
struct RulePair {
  std::uint32_t first_rule;
  std::uint32_t helper;
};

// The rules of two symbols, sorted by right child and then by left child.
struct PairRules {
  const RulePair* pairs;
  const std::uint32_t* heads;
  const double* weights;
};

// For each symbol, the total weight of the unit steps that lead to it from each ancestor, in blocks of kLaneGroup.
struct ClosureRows {
  const std::uint32_t* first_block;     // for each symbol, and one more
  const std::uint32_t* first_ancestor;  // for each block
  const double* weights;
  std::uint32_t width;  // the number of symbols, rounded up to kLaneGroup
};

// What `expect` works on: the rules of one right child, and the left children at one position.
struct Expectation {
  std::span<const LeftChildren> left_children;
  PairRules rules;
  PackedRows left;
};

// The loops over rows of one width.
struct RowKernels {
  // Adds to `sums`, for each symbol of `cell`, its weight times each row that waits for it. `sums` may be wider.
  void (*advance)(const WeightedCell& cell, const WaitingList* waiting, RowAccumulator& sums);

  // Adds to `sums` each rule's weight times its left child's row. A helper needs no sum: it goes to `helpers`, which
  // has room for one more, with its left child's own row. Returns the number of those.
  std::uint32_t (*expect)(const Expectation& work, RowAccumulator& sums, WaitingRow* helpers);

  // Moves the rows of `symbols` out of `sums` into consecutive rows at `target`, or just clears them if that is null.
  void (*drain)(RowAccumulator& sums, std::span<const std::uint32_t> symbols, double* target);
};

struct WeightedKernels {
  std::array<RowKernels, kMaxLanes / kLaneGroup> by_width;

  // Closes `cell` under unit steps, in place, keeping the symbols in the bit set `wanted`.
  // `dense` is `closure.width` zeros, before and after.
  void (*close)(WeightedCell& cell, const ClosureRows& closure, const std::uint64_t* wanted, double* dense);

  const RowKernels& rows(std::uint32_t width) const { return by_width[width / kLaneGroup - 1]; }
};

// `outside[head]` points to the outside weights of what the forward loop added to `head`, or is null for none.
struct OutsideKernels {
  void (*advance)(const WeightedCell& cell, const WaitingList* waiting, std::uint32_t width,
                  const double* const* outside, std::size_t shadow);

  // Turns the shadow of `cell` from the weights after unit steps into those before. `dense` is as for `close`.
  void (*close)(const WeightedCell& cell, const ClosureRows& closure, double* dense, std::size_t shadow);

  // Also adds to `gradient` the derivative by each rule's weight.
  void (*expect)(const Expectation& work, const double* const* outside, std::size_t shadow, double* gradient);
};

// The loops for this processor.
const WeightedKernels& weighted_kernels(ViterbiSemiring);
const WeightedKernels& weighted_kernels(RealSemiring);
const WeightedKernels& weighted_kernels(LogSemiring);
const OutsideKernels& outside_kernels(RealSemiring);
const OutsideKernels& outside_kernels(LogSemiring);

}  // namespace cyk::kernels
