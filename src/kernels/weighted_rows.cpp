// The weighted loops in double precision.
#include "kernels/weighted_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weighted_rows.cpp"
#define CYK_KERNEL_USES_DOUBLES
#include "kernels/simd.h"
#include "kernels/weighted_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::kernels::HWY_NAMESPACE {
namespace {

const WeightedKernels<ViterbiSemiring>* viterbi_kernels() { return &kKernels<ViterbiSemiring>; }
const WeightedKernels<RealSemiring>* real_kernels() { return &kKernels<RealSemiring>; }
const WeightedKernels<LogSemiring>* log_kernels() { return &kKernels<LogSemiring>; }

}  // namespace
}  // namespace cyk::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cyk::kernels {

const WeightedKernels<ViterbiSemiring>& weighted_kernels(ViterbiSemiring) { return *CYK_DISPATCH(viterbi_kernels)(); }
const WeightedKernels<RealSemiring>& weighted_kernels(RealSemiring) { return *CYK_DISPATCH(real_kernels)(); }
const WeightedKernels<LogSemiring>& weighted_kernels(LogSemiring) { return *CYK_DISPATCH(log_kernels)(); }

}  // namespace cyk::kernels
#endif
