// The inner loops of the weighted engine, written once over a semiring, and their reverses for the outside pass.
//
// A row holds one symbol's weights over the spans that end at one position, a lane for each start; see
// docs/engines/weighted.md. The reverse loops keep the outside weight of each stored number at a fixed distance from
// that number, in its shadow.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "semiring/semirings.h"

namespace cyk::kernels {

// The width of a row is a multiple of the first, and at most the second.
constexpr std::uint32_t kLaneStep = 4;
constexpr std::uint32_t kMaxLanes = 32;
// The widest vector.
constexpr std::uint32_t kBlockLanes = 8;
// The heads that one word can mark.
constexpr std::uint32_t kChunkHeads = 64;

constexpr std::uint32_t round_up(std::uint32_t count, std::uint32_t step) { return (count + step - 1) / step * step; }

// The symbols that derive one span, and their weights.
struct WeightedCell {
  std::uint32_t* symbols = nullptr;
  double* values = nullptr;
  std::uint32_t size = 0;
  std::uint64_t* members = nullptr;  // the symbols again, as a bit set, once the cell is closed
};

// The rows of the symbols that are live at one end position, packed in the order of the symbols.
struct PackedRows {
  const std::uint64_t* live = nullptr;   // a bit for each symbol
  const std::uint32_t* ranks = nullptr;  // the number of live symbols before each word of `live`
  double* rows = nullptr;
  std::uint32_t width = 0;

  // Null if `symbol` is not live.
  double* find(std::uint32_t symbol) const {
    const std::uint64_t word = live[symbol / 64];
    const std::uint64_t bit = std::uint64_t{1} << (symbol % 64);
    if ((word & bit) == 0) return nullptr;
    return rows + (std::size_t{ranks[symbol / 64]} + static_cast<std::size_t>(std::popcount(word & (bit - 1)))) * width;
  }
};

// A prefix symbol has one rule, of weight one, so it waits with its left child's own row.
struct WaitingPrefix {
  double* row;
  std::uint32_t head;
};

// What waits at one position for one right child. Each head has a row: the sum over its rules of the rule's weight
// times the left child's row.
struct WaitingList {
  double* rows = nullptr;
  std::uint32_t* heads = nullptr;
  WaitingPrefix* prefixes = nullptr;
  std::uint32_t head_count = 0;
  std::uint32_t prefix_count = 0;

  bool empty() const { return head_count + prefix_count == 0; }

  template <class Visit>
  void for_each(std::uint32_t width, Visit visit) const {
    for (std::uint32_t i = 0; i < head_count; ++i) visit(heads[i], rows + std::size_t{i} * width);
    for (std::uint32_t i = 0; i < prefix_count; ++i) visit(prefixes[i].head, prefixes[i].row);
  }
};

// Sums rows by symbol. Between columns every row is zero and every flag is clear.
struct RowAccumulator {
  double* rows = nullptr;
  std::uint8_t* flags = nullptr;  // whether a row was touched; a multiple of 64 of them
  std::uint32_t stride = 0;       // the width, rounded up to kBlockLanes

  double* touch(std::uint32_t symbol) const {
    flags[symbol] = 1;
    return rows + std::size_t{symbol} * stride;
  }
};

// Up to 64 left children, as a word of a bit set. They are numbered consecutively from `first`.
struct LeftChildren {
  std::uint64_t mask;
  std::uint32_t word;
  std::uint32_t first;
};

// The rules of one right child and up to kChunkHeads heads, sorted by left child.
struct RuleChunk {
  std::span<const LeftChildren> left_children;
  const std::uint32_t* heads;
};

struct RightChildRules {
  std::span<const RuleChunk> chunks;
  std::span<const LeftChildren> prefix_children;
  std::uint32_t head_count = 0;
  std::uint32_t prefix_count = 0;
};

// What the rules of every right child are applied with, at one position.
struct RuleContext {
  const std::uint32_t* first_rule;  // by the number of a chunk's left child, and one more
  const std::uint32_t* rules;       // the left child's bit times kChunkHeads, plus the head's number in its chunk
  const std::uint32_t* prefixes;    // by the number of a prefix's left child
  const double* weights;
  PackedRows left;
};

// The total weight of the unit steps from ancestors down to children, in blocks of one child and kBlockLanes ancestors.
struct ClosureBlocks {
  const std::uint32_t* first_block;  // for each key, and one more
  const std::uint32_t* others;       // for each block, its first ancestor or its child: the one that is not the key
  const double* weights;
  std::uint32_t key_count;
};

// The loops over rows of one width.
struct RowKernels {
  // Adds to `sums`, for each symbol of `cell`, its weight times each row that waits for it. `sums` may be wider.
  void (*advance)(const WeightedCell& cell, const WaitingList* waiting, RowAccumulator sums);

  // Empties the rows of `sums` that are in the bit set `touched`. Those also in `live` go to consecutive rows at
  // `target`.
  void (*drain)(RowAccumulator sums, std::span<const std::uint64_t> touched, const std::uint64_t* live, double* target);

  // Fills `list`, whose arrays have room for all of `rules`. `zeros` is kChunkHeads rows of zeros, before and after.
  void (*expect)(const RightChildRules& rules, const RuleContext& context, double* zeros, WaitingList& list);
};

struct WeightedKernels {
  std::array<RowKernels, kMaxLanes / kLaneStep> by_width;

  // Turns flags into a bit set.
  void (*read_flags)(const std::uint8_t* flags, std::span<std::uint64_t> words);

  // Lists in `cell` what one lane of `sums` holds for the first `symbol_count` symbols, if they are in `wanted`.
  void (*gather)(RowAccumulator sums, std::uint32_t lane, std::uint32_t symbol_count, const std::uint64_t* wanted,
                 WeightedCell& cell);

  // These close `cell` under unit steps, in place, keeping the symbols in `wanted`. `dense` is twice `symbol_count`
  // zeros, each rounded up to kBlockLanes, before and after. The first costs what the cell's symbols lead to. The
  // second costs all the blocks, but far less for each; symbols past its last ancestor keep their weights.
  using Close = void(WeightedCell& cell, const ClosureBlocks& closure, std::uint32_t symbol_count,
                     const std::uint64_t* wanted, double* dense);
  Close* close_by_child;
  Close* close_by_ancestor;

  const RowKernels& rows(std::uint32_t width) const { return by_width[width / kLaneStep - 1]; }
};

// `outside[head]` points to the outside weights of what the forward loop added to `head`, or is null for none.
struct OutsideKernels {
  void (*advance)(const WeightedCell& cell, const WaitingList* waiting, std::uint32_t width,
                  const double* const* outside, std::size_t shadow);

  // Turns the shadow of `cell` from the weights after unit steps into those before.
  void (*close)(const WeightedCell& cell, const ClosureBlocks& by_child, double* dense, std::size_t shadow);

  // Also adds to `gradient` the derivative by each rule's weight.
  void (*expect)(const RightChildRules& rules, const RuleContext& context, const double* const* outside,
                 std::size_t shadow, double* gradient);
};

// The loops for this processor.
const WeightedKernels& weighted_kernels(ViterbiSemiring);
const WeightedKernels& weighted_kernels(RealSemiring);
const WeightedKernels& weighted_kernels(LogSemiring);
const OutsideKernels& outside_kernels(RealSemiring);
const OutsideKernels& outside_kernels(LogSemiring);

}  // namespace cyk::kernels
