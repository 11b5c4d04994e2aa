#include "kernels/convolution.h"

#define CYK_KERNEL_USES_DOUBLES
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution.cpp"
#include "kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

double dot_with_reversed(const double* one, const double* other, std::size_t count) {
  // Sequences come in short runs, which wider vectors would leave to the last loop.
  const hn::CappedTag<double, 4> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto even = hn::Zero(tag);
  auto odd = hn::Zero(tag);
  for (; count >= 2 * lanes; count -= 2 * lanes, one += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(tag, one), hn::Reverse(tag, hn::LoadU(tag, other + count - lanes)), even);
    odd = hn::MulAdd(hn::LoadU(tag, one + lanes), hn::Reverse(tag, hn::LoadU(tag, other + count - 2 * lanes)), odd);
  }
  double total = hn::GetLane(hn::SumOfLanes(tag, hn::Add(even, odd)));
  for (std::size_t i = 0; i < count; ++i) total += one[i] * other[count - 1 - i];
  return total;
}

}  // namespace
}  // namespace cyk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
double cyk::dot_with_reversed(const double* one, const double* other, std::size_t count) {
  return CYK_DISPATCH(dot_with_reversed)(one, other, count);
}
#endif
