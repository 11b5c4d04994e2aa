// Tells whether sums of plain weights can be trusted, or must be done again as logarithms.
#pragma once

#include <cfenv>
#include <cmath>
#include <span>

namespace cyk {

// Whether every number is 0 or lies so near 1 that no product of four can leave the range of a double.
inline bool in_safe_range(std::span<const double> numbers) {
  constexpr double kGreatest = 0x1p250;
  unsigned unsafe = 0;
  for (const double number : numbers) {
    unsafe |= static_cast<unsigned>(number < 1 / kGreatest) & static_cast<unsigned>(number != 0);
    unsafe |= static_cast<unsigned>(!(number <= kGreatest));
  }
  return unsafe == 0;
}

// Watches this thread's arithmetic from now on. Where the processor keeps a record, that costs nothing. WebAssembly
// keeps none, so its user must also show it every number that is stored, and multiply no more than four before the
// next is: then the first to go astray is seen. Watches may nest: an outer one does not see what happened while an
// inner one lived.
class RangeWatch {
 public:
  RangeWatch(const RangeWatch&) = delete;
  RangeWatch& operator=(const RangeWatch&) = delete;

  void see(std::span<const double> numbers) {
    if (!kByProcessor && !in_safe_range(numbers)) seen_unsafe_ = true;
  }
  void see(double number) { see({&number, 1}); }

#if defined(FE_UNDERFLOW) && defined(FE_OVERFLOW)
  static constexpr bool kByProcessor = true;

  RangeWatch() {
    std::fegetexceptflag(&before_, kFlags);
    if (exceeded()) std::feclearexcept(kFlags);
  }
  ~RangeWatch() { std::fesetexceptflag(&before_, kFlags); }

  // Whether some result may have been too small or too large for a double.
  bool exceeded() const { return seen_unsafe_ || std::fetestexcept(kFlags) != 0; }

 private:
  static constexpr int kFlags = FE_UNDERFLOW | FE_OVERFLOW;
  std::fexcept_t before_{};
#else
  static constexpr bool kByProcessor = false;

  RangeWatch() = default;
  bool exceeded() const { return seen_unsafe_; }

 private:
#endif
  bool seen_unsafe_ = false;
};

}  // namespace cyk
