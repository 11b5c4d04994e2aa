// Which SIMD instruction set the kernels run on. It is chosen once, from what the processor reports.
// Kernels themselves include "kernels/simd.h", which shows how one is written.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cyk {

// `portable` is whatever the compiler may assume: NEON on Arm, SIMD128 on WebAssembly, plain words at worst.
enum class SimdTarget : std::uint8_t { portable, avx2, avx512 };

std::string_view name_of(SimdTarget target);

// The targets that this machine can run, narrowest first.
std::vector<SimdTarget> supported_simd_targets();

// The widest supported target, or the supported one that the environment variable CYK_SIMD names.
SimdTarget simd_target();

// Makes every kernel, on every thread, run on a supported target while it lives. For tests and benchmarks.
class ForcedSimdTarget {
 public:
  explicit ForcedSimdTarget(SimdTarget target);
  ~ForcedSimdTarget();
  ForcedSimdTarget(const ForcedSimdTarget&) = delete;
  ForcedSimdTarget& operator=(const ForcedSimdTarget&) = delete;
  ForcedSimdTarget(ForcedSimdTarget&&) = delete;
  ForcedSimdTarget& operator=(ForcedSimdTarget&&) = delete;

 private:
  SimdTarget previous_;
};

// The version of a kernel for the current target. A version that was not compiled is null.
template <typename Function>
Function* for_simd_target(Function* portable, std::type_identity_t<Function*> avx2,
                          std::type_identity_t<Function*> avx512) {
  const SimdTarget target = simd_target();
  if (target == SimdTarget::avx512 && avx512 != nullptr) return avx512;
  if (target != SimdTarget::portable && avx2 != nullptr) return avx2;
  return portable;
}

}  // namespace cyk
