// The semirings that weighted algorithms are written over.
//
// Each obeys these laws, up to rounding; tests/weighted checks them:
//   plus is associative and commutative, with the identity zero;
//   times is associative and commutative, with the identity one, and distributes over plus;
//   zero times anything is zero;
//   star(a) = one + a + a a + ... = one + a star(a), or kDiverges if that series has no sum.
// Values enter by from_weight or from_log, and leave by to_weight or to_log. Logarithms are natural.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace cyk {

// The value, in every semiring, of a sum that grows without bound.
constexpr double kDiverges = std::numeric_limits<double>::infinity();

// The logarithm of the weight 0.
constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// A cycle this close to 1 weighs 1: weights such as 0.1 + 0.2 + 0.7 miss it by rounding alone.
constexpr double kCycleTolerance = 1e-13;

// What the semirings that store logarithms share.
struct LogarithmicWeights {
  static constexpr double kZero = kLogZero;
  static constexpr double kOne = 0;

  static double times(double left, double right) { return std::min(left, right) == kZero ? kZero : left + right; }
  static double from_weight(double weight) { return std::log(weight); }
  static double from_log(double log_weight) { return log_weight; }
  static double to_weight(double value) { return std::exp(value); }
  static double to_log(double value) { return value; }
};

// The weight of the best derivation, as a logarithm.
struct ViterbiSemiring : LogarithmicWeights {
  static double plus(double left, double right) { return std::max(left, right); }
  static double star(double value) { return value > kCycleTolerance ? kDiverges : kOne; }
};

// The total weight of all derivations, as a logarithm: it cannot underflow, but each sum costs an exp and a log.
struct LogSemiring : LogarithmicWeights {
  static double plus(double left, double right) {
    const double low = std::min(left, right);
    const double high = std::max(left, right);
    return low == kZero || high == kDiverges ? high : high + std::log1p(std::exp(low - high));
  }
  static double star(double value) { return value > -kCycleTolerance ? kDiverges : -std::log(-std::expm1(value)); }
};

// The total weight of all derivations, as it is: fast, but to be used under a RangeWatch.
struct RealSemiring {
  static constexpr double kZero = 0;
  static constexpr double kOne = 1;

  static double plus(double left, double right) { return left + right; }
  static double times(double left, double right) { return std::min(left, right) == kZero ? kZero : left * right; }
  static double star(double value) { return value > 1 - kCycleTolerance ? kDiverges : 1 / (1 - value); }
  static double from_weight(double weight) { return weight; }
  static double from_log(double log_weight) { return std::exp(log_weight); }
  static double to_weight(double value) { return value; }
  static double to_log(double value) { return std::log(value); }
};

template <class Semiring>
void add_product(double& sum, double left, double right) {
  sum = Semiring::plus(sum, Semiring::times(left, right));
}

}  // namespace cyk
