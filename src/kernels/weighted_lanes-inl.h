// What the weighted loops and their reverses share: the semirings in vector lanes, and the walk over live rules.
// Included once for each SIMD target, after "kernels/simd.h".
#if defined(CYK_WEIGHTED_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CYK_WEIGHTED_LANES_INL_H
#undef CYK_WEIGHTED_LANES_INL_H
#else
#define CYK_WEIGHTED_LANES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/weighted_rows.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The widest vector that fits in so many lanes.
template <class Value, std::uint32_t kLanes>
using TagWithin = hn::CappedTag<Value, std::bit_floor(std::min<std::size_t>(kLanes, kBlockBytes / sizeof(Value)))>;

// sum + left × right, in each lane. No lane is ever NaN, for which Max differs from one target to the next: a grammar
// with an infinite weight gets no chart, and plain weights that overflow are thrown away.
template <class Vector>
HWY_INLINE Vector multiply_add(BoundSemiring, Vector left, Vector right, Vector sum) {
  return hn::Max(hn::SaturatedAdd(left, right), sum);
}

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

template <class Semiring, class Tag, class Value>
HWY_INLINE void add_vector(Tag tag, const Value* HWY_RESTRICT row, Value factor, Value* HWY_RESTRICT sum) {
  hn::StoreU(multiply_add(Semiring(), hn::LoadU(tag, row), hn::Set(tag, factor), hn::LoadU(tag, sum)), tag, sum);
}

HWY_INLINE std::uint32_t lowest_bit(std::uint64_t word) {
  return static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(word));
}

// All the bits below the lowest of `word`; all of them if it is 0.
HWY_INLINE std::uint64_t below_lowest(std::uint64_t word) { return ~word & (word - 1); }

// The rows of 64 neighbouring symbols.
template <class Value>
struct RowsOfWord {
  RowsOfWord() = default;
  HWY_INLINE RowsOfWord(const PackedRows<Value>& rows, std::size_t word)
      : live(rows.live[word]), first(rows.rows + std::size_t{rows.ranks[word]} * rows.width) {}

  HWY_INLINE Value* row(std::uint32_t bit, std::size_t width) const {
    return first + hwy::PopCount(live & ((std::uint64_t{1} << bit) - 1)) * width;
  }

  std::uint64_t live = 0;
  Value* first = nullptr;
};

// The blocks that have a live left child. No branch could predict which, so they are tested 64 at a time without one.
class LiveWords {
 public:
  HWY_INLINE LiveWords(std::span<const LeftChildren> blocks, const std::uint64_t* live) : rest_(blocks), live_(live) {}

  HWY_INLINE bool next() {
    while (found_ == 0) {
      if (rest_.empty()) return false;
      tested_ = rest_.data();
      const std::size_t count = std::min<std::size_t>(rest_.size(), 64);
      for (std::size_t i = count; i-- > 0;) {
        found_ = 2 * found_ + ((tested_[i].mask & live_[tested_[i].word]) != 0 ? 1 : 0);
      }
      rest_ = rest_.subspan(count);
    }
    block = tested_ + lowest_bit(found_);
    found_ &= found_ - 1;
    return true;
  }

  const LeftChildren* block = nullptr;

 private:
  std::span<const LeftChildren> rest_;
  const std::uint64_t* live_;
  const LeftChildren* tested_ = nullptr;
  std::uint64_t found_ = 0;
};

// The ranges of a chunk's rules whose left children are live. Live neighbours make one range, which saves branches.
template <class Value>
class LiveRules {
 public:
  HWY_INLINE LiveRules(const RuleChunk& chunk, const RuleContext<Value>& context)
      : words_(chunk.left_children, context.left.live), left_(context.left), first_rule_(context.first_rule) {}

  HWY_INLINE bool next() {
    if (found_ == 0) {
      if (!words_.next()) return false;
      found_ = words_.block->mask & left_.live[words_.block->word];
      rows = RowsOfWord<Value>(left_, words_.block->word);
    }
    const LeftChildren& block = *words_.block;
    const std::uint64_t before = below_lowest(found_);
    const std::uint64_t through = below_lowest(block.mask & ~found_ & ~before);
    begin = first_rule_[block.first + hwy::PopCount(block.mask & before)];
    end = first_rule_[block.first + hwy::PopCount(block.mask & through)];
    found_ &= ~through;
    return true;
  }

  std::size_t begin = 0;
  std::size_t end = 0;
  RowsOfWord<Value> rows;

 private:
  LiveWords words_;
  const PackedRows<Value>& left_;
  const std::uint32_t* first_rule_;
  std::uint64_t found_ = 0;
};

}  // namespace cyk::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
