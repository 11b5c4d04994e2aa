// Upper bounds on the weights of best derivations, in 16 bits, so that a vector holds four times as many.
#pragma once

#include <cstdint>
#include <type_traits>

#include "semiring/semirings.h"

namespace cyk {

// Viterbi's semiring for weights of at most 1. Logarithms are rounded up to whole quanta, and products saturate, so
// zero stands for every weight that is too small to hold.
struct BoundSemiring {
  static constexpr std::int16_t kZero = std::numeric_limits<std::int16_t>::min();
  static constexpr std::int16_t kOne = 0;
  static constexpr double kQuantum = 1.0 / 64;
  // The greatest logarithm that zero stands for.
  static constexpr double kFloor = kZero * kQuantum;

  static std::int16_t plus(std::int16_t left, std::int16_t right) { return std::max(left, right); }
  // The conversion rounds towards 0, which is up.
  static std::int16_t from_log(double log_weight) {
    return static_cast<std::int16_t>(std::max(log_weight, kFloor) / kQuantum);
  }
  static double to_log(std::int16_t value) { return value == kZero ? kLogZero : value * kQuantum; }
};

template <class Semiring>
using ValueOf = std::remove_const_t<decltype(Semiring::kZero)>;

template <class Semiring>
constexpr bool kIsBound = std::is_base_of_v<BoundSemiring, Semiring>;

// The semiring in which the grammar's own weights are kept and its cycles summed.
template <class Semiring>
using ExactOf = std::conditional_t<kIsBound<Semiring>, ViterbiSemiring, Semiring>;

template <class Semiring>
ValueOf<Semiring> from_exact(double value) {
  if constexpr (kIsBound<Semiring>) {
    return Semiring::from_log(value);
  } else {
    return value;
  }
}

}  // namespace cyk
