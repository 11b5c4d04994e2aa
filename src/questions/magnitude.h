// A number that is not negative, with a double's precision and no limit on its range: a count of derivations, or
// their total weight, at any length.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace cyk::questions {

class Magnitude {
 public:
  Magnitude() = default;
  // `value` is finite.
  explicit Magnitude(double value) : Magnitude(value, 0) {}

  bool is_zero() const { return mantissa_ == 0; }

  Magnitude operator*(Magnitude other) const { return {mantissa_ * other.mantissa_, scale_ + other.scale_}; }

  Magnitude& operator+=(Magnitude other) {
    if (other.is_zero()) return *this;
    if (scale_ < other.scale_) std::swap(*this, other);
    return *this = {mantissa_ + other.mantissa_at(scale_), scale_};
  }

  // `whole` is not 0, and not less than this by more than rounding.
  double share_of(Magnitude whole) const {
    return scale_ > whole.scale_ ? mantissa_ * kUnit / whole.mantissa_ : mantissa_at(whole.scale_) / whole.mantissa_;
  }

  // The sum of left[i] × right[total - i] over `indices`. It normalises once, not for each term.
  static Magnitude convolve(const Magnitude* left, const Magnitude* right, std::size_t total,
                            std::span<const std::uint32_t> indices) {
    constexpr std::array<double, 3> kDown{1, 1 / kUnit, 1 / kUnit / kUnit};
    double sum = 0;
    std::int64_t scale = 2 * kScaleOfZero;
    for (const std::size_t i : indices) {
      const Magnitude& one = left[i];
      const Magnitude& other = right[total - i];
      std::int64_t below = scale - one.scale_ - other.scale_;
      if (below > 2) continue;
      if (below < 0) {
        sum *= below < -2 ? 0 : kDown[-below];
        scale -= std::exchange(below, 0);
      }
      sum += one.mantissa_ * other.mantissa_ * kDown[below];
    }
    return {sum, scale};
  }

 private:
  static constexpr double kUnit = 0x1p256;
  static constexpr std::int64_t kScaleOfZero = -(std::int64_t{1} << 60);

  Magnitude(double mantissa, std::int64_t scale) : mantissa_(mantissa), scale_(scale) {
    if (is_zero()) {
      scale_ = kScaleOfZero;
      return;
    }
    for (; mantissa_ >= kUnit; ++scale_) mantissa_ /= kUnit;
    for (; mantissa_ < 1; --scale_) mantissa_ *= kUnit;
  }

  // For a scale that is not below its own.
  double mantissa_at(std::int64_t scale) const {
    if (scale == scale_) return mantissa_;
    return scale == scale_ + 1 ? mantissa_ / kUnit : 0;
  }

  double mantissa_ = 0;                // 0, or from 1 up to the unit
  std::int64_t scale_ = kScaleOfZero;  // the power of the unit
};

}  // namespace cyk::questions
