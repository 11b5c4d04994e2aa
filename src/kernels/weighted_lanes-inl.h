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

// A row is wide vectors, and then perhaps one narrow one.
constexpr hn::CappedTag<double, kBlockLanes> kWide;
constexpr hn::CappedTag<double, kLaneStep> kNarrow;
constexpr std::uint32_t kWideLanes = hn::MaxLanes(kWide);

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

template <class Semiring, class Tag>
HWY_INLINE void add_vector(Tag tag, const double* HWY_RESTRICT row, double factor, double* HWY_RESTRICT sum) {
  hn::StoreU(multiply_add(Semiring(), hn::LoadU(tag, row), hn::Set(tag, factor), hn::LoadU(tag, sum)), tag, sum);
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

}  // namespace cyk::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
