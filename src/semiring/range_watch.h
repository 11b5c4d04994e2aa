// Tells whether sums of plain weights can be trusted, or must be done again as logarithms.
#pragma once

#include <cfenv>

namespace cyk {

// Watches this thread's arithmetic from now on. The processor keeps the record, so that costs nothing. Watches may
// nest: an outer one does not see what happened while an inner one lived.
class RangeWatch {
 public:
  RangeWatch(const RangeWatch&) = delete;
  RangeWatch& operator=(const RangeWatch&) = delete;

#if defined(FE_UNDERFLOW) && defined(FE_OVERFLOW)
  static constexpr bool kSupported = true;

  RangeWatch() {
    std::fegetexceptflag(&before_, watched_);
    if (exceeded()) std::feclearexcept(watched_);
  }
  ~RangeWatch() { std::fesetexceptflag(&before_, watched_); }

  // Whether some result was too small or too large for a double.
  bool exceeded() const { return std::fetestexcept(watched_) != 0; }

 private:
  int watched_ = FE_UNDERFLOW | FE_OVERFLOW;
  std::fexcept_t before_{};
#else
  // WebAssembly keeps no such record.
  static constexpr bool kSupported = false;

  RangeWatch() = default;
  bool exceeded() const { return true; }
#endif
};

}  // namespace cyk
