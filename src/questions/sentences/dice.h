// Random numbers that a seed fixes on every platform, which the standard distributions do not promise.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cyk::questions {

// SplitMix64.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
  }

  // For a bound under 2^32.
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>((bits() >> 32) * bound >> 32); }
  bool one_in(std::size_t times) { return below(times) == 0; }
  // From 0, and below 1.
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace cyk::questions
