// The weighted loops over 16-bit bounds. They stand apart since some targets have such vectors, but none of doubles.
#include "kernels/weighted_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weighted_bounds.cpp"
#include "kernels/simd.h"
#include "kernels/weighted_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::kernels::HWY_NAMESPACE {
namespace {

const WeightedKernels<BoundSemiring>* bound_kernels() { return &kKernels<BoundSemiring>; }
const WeightedKernels<GroupedBoundSemiring>* grouped_bound_kernels() { return &kKernels<GroupedBoundSemiring>; }

}  // namespace
}  // namespace cyk::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cyk::kernels {

const WeightedKernels<BoundSemiring>& weighted_kernels(BoundSemiring) { return *CYK_DISPATCH(bound_kernels)(); }
const WeightedKernels<GroupedBoundSemiring>& weighted_kernels(GroupedBoundSemiring) {
  return *CYK_DISPATCH(grouped_bound_kernels)();
}

}  // namespace cyk::kernels
#endif
