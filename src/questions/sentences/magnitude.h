// A number that is not negative, with a double's precision and a far greater range: a count of derivations, or
// their total weight, at any length.
#pragma once

#include <algorithm>
#include <cstdint>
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

 private:
  friend class Series;

  // As great as leaves room in a double for a long sum of products of two mantissas.
  static constexpr double kUnit = 0x1p496;
  // The trees of an empty word can be doubly exponentially many, so even the scale has to stop somewhere.
  static constexpr std::int64_t kGreatestScale = std::int64_t{1} << 58;
  static constexpr std::int64_t kScaleOfZero = -(std::int64_t{1} << 60);

  Magnitude(double mantissa, std::int64_t scale) : mantissa_(mantissa), scale_(scale) {
    if (is_zero()) {
      scale_ = kScaleOfZero;
      return;
    }
    for (; mantissa_ >= kUnit; ++scale_) mantissa_ /= kUnit;
    for (; mantissa_ < 1; --scale_) mantissa_ *= kUnit;
    scale_ = std::clamp(scale_, -kGreatestScale, kGreatestScale);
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
