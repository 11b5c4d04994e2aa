#include "kernels/sums_of_products.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#define CYK_KERNEL_USES_DOUBLES
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sums_of_products.cpp"
#include "kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Exact arithmetic in doubles, reduced only when the next terms might not fit.
class ResidueSum {
 public:
  using Value = Residues;

  explicit HWY_INLINE ResidueSum(const Residues& moduli) : moduli_(&moduli) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = hn::Zero(Tag());
  }

  // For at most 64 terms.
  HWY_INLINE void make_room(int terms) {
    terms_ += terms;
    if (terms_ < kMostTerms) return;
    reduce();
    terms_ = terms;
  }

  HWY_INLINE void add_product(const Residues& left, const Residues& right) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = hn::MulAdd(load(left, i), load(right, i), parts_[i]);
  }

  HWY_INLINE void store(Residues& result) {
    reduce();
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kParts; ++i) {
      hn::Store(hn::DemoteTo(NarrowTag(), parts_[i]), NarrowTag(), &result.lanes[i * kLanes]);
    }
  }

 private:
  using Tag = hn::CappedTag<double, kResidueLanes>;
  using NarrowTag = hn::Rebind<float, Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kResidueLanes / kLanes;
  static constexpr int kMostTerms = 120;

  static HWY_INLINE hn::Vec<Tag> load(const Residues& residues, std::size_t part) {
    return hn::PromoteTo(Tag(), hn::Load(NarrowTag(), &residues.lanes[part * kLanes]));
  }

  HWY_INLINE void reduce() {
    // Adding this rounds to a whole number. Round itself goes through 32-bit integers on some targets.
    const auto rounder = hn::Set(Tag(), 0x1.8p52);
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kParts; ++i) {
      const auto modulus = load(*moduli_, i);
      const auto quotient = hn::Sub(hn::Add(hn::Div(parts_[i], modulus), rounder), rounder);
      parts_[i] = hn::NegMulAdd(quotient, modulus, parts_[i]);
    }
  }

  std::array<hn::Vec<Tag>, kParts> parts_;
  const Residues* moduli_;
  int terms_ = 0;
};

// Floating point with a wide exponent.
class RoughSum {
 public:
  struct Value {
    double mantissa = 1;  // from 1 up to 2
    std::int64_t exponent = 0;
  };

  static void make_room(int) {}

  HWY_INLINE void add_product(const Value& left, const Value& right) {
    const std::int64_t exponent = left.exponent + right.exponent;
    if (exponent > exponent_ + kHeadroom) sum_ *= power_of_two(std::exchange(exponent_, exponent) - exponent);
    sum_ += left.mantissa * right.mantissa * power_of_two(exponent - exponent_);
  }

  HWY_INLINE void store(Value& result) const {
    const int shift = std::ilogb(sum_);
    result = {sum_ * power_of_two(-shift), std::min(exponent_ + shift, kGreatestExponent)};
  }

 private:
  static constexpr std::int64_t kHeadroom = 512;
  static constexpr std::int64_t kGreatestExponent = std::int64_t{1} << 60;

  // Rounded up if it is tiny.
  static HWY_INLINE double power_of_two(std::int64_t exponent) {
    return std::bit_cast<double>((std::max(exponent, -kHeadroom) + 1023) << 52);
  }

  double sum_ = 0;
  std::int64_t exponent_ = 0;
};

// Returns the number of terms.
template <class Sum>
HWY_INLINE int add_word(SparseWord left, SparseWord right, std::uint64_t within, const typename Sum::Value* slots,
                        Sum& sum) {
  std::uint64_t shared = left.present & right.present & within;
  const int terms = std::popcount(shared);
  sum.make_room(terms);
  for (; shared != 0; shared &= shared - 1) {
    const std::uint64_t before = (shared - 1) & ~shared;
    sum.add_product(slots[left.first_slot + std::popcount(left.present & before)],
                    slots[right.first_slot + std::popcount(right.present & before)]);
  }
  return terms;
}

template <class Sum>
HWY_INLINE typename Sum::Value evaluate(const SumsOfProducts& list, const Sum& zero, typename Sum::Value* slots,
                                        Budget& budget) {
  constexpr std::size_t kWorkBetweenPolls = 1 << 18;
  const SumsOfProducts::Product* product = list.products.data();
  const Slot* addend = list.addends.data();
  std::size_t work = 0;
  for (const SumsOfProducts::Sum& next : list.sums) {
    Sum sum = zero;
    for (const auto* const end = product + next.products; product != end; ++product) {
      const std::size_t last_word = product->last_entry / 64;
      std::uint64_t within = ~std::uint64_t{0} << (product->first_entry % 64);
      for (std::size_t word = product->first_entry / 64; word < last_word; ++word, within = ~std::uint64_t{0}) {
        work += 1 + add_word(product->left[word], product->right[word], within, slots, sum);
      }
      within &= ~std::uint64_t{0} >> (63 - product->last_entry % 64);
      work += add_word(product->left[last_word], product->right[last_word], within, slots, sum);
    }
    for (const Slot* const end = addend + next.addends; addend != end; ++addend, ++work) {
      sum.make_room(1);
      sum.add_product(slots[*addend], slots[kSlotOfOne]);
    }
    sum.store(slots[next.results[0]]);
    slots[next.results[1]] = slots[next.results[0]];
    if (work < kWorkBetweenPolls) continue;
    work = 0;
    budget.poll();
  }
  return slots[list.sums.back().results[0]];
}

Residues evaluate_residues(const SumsOfProducts& list, const Residues& moduli, std::span<Residues> slots,
                           Budget& budget) {
  slots[kSlotOfOne].lanes.fill(1);
  return evaluate(list, ResidueSum(moduli), slots.data(), budget);
}

std::uint64_t bound_bits(const SumsOfProducts& list, Budget& budget) {
  std::vector<RoughSum::Value> slots(list.slot_count);
  // One bit for the mantissa, and one for all the rounding.
  return static_cast<std::uint64_t>(evaluate(list, RoughSum(), slots.data(), budget).exponent) + 2;
}

}  // namespace
}  // namespace cyk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
cyk::Residues cyk::evaluate_residues(const SumsOfProducts& list, const Residues& moduli, std::span<Residues> slots,
                                     Budget& budget) {
  return CYK_DISPATCH(evaluate_residues)(list, moduli, slots, budget);
}

std::uint64_t cyk::bound_bits(const SumsOfProducts& list, Budget& budget) {
  return CYK_DISPATCH(bound_bits)(list, budget);
}
#endif
