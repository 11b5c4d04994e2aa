#include "semiring/count.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace cyk {

struct Count::Large {
  boost::multiprecision::cpp_int value;
};

Count Count::infinity() {
  Count count;
  count.infinite_ = true;
  return count;
}

Count Count::from_words(std::span<const std::uint64_t> words) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  if (words.size() <= 1) return Count(words.empty() ? 0 : words.front());
  Count count;
  count.large_ = std::make_shared<Large>();
  import_bits(count.large_->value, words.begin(), words.end(), 64, false);
  return count;
}

std::size_t Count::heap_bytes() const {
  if (!large_) return 0;
  const std::size_t bytes = large_->value.backend().capacity() * sizeof(boost::multiprecision::limb_type);
  return (sizeof(Large) + bytes) / static_cast<std::size_t>(large_.use_count());
}

std::string Count::to_string() const {
  if (infinite_) return "infinite";
  return large_ ? large_->value.str() : std::to_string(small_);
}

void Count::add_large_product(const Count& left, const Count& right) {
  if (left.is_zero() || right.is_zero()) return;
  // Most nodes of a long parse only pass a child's count on.
  if (is_zero() && !(left.exceeds(1) && right.exceeds(1))) {
    *this = left.exceeds(1) ? left : right;
    return;
  }
  thread_local boost::multiprecision::cpp_int product;
  if (left.large_ && right.large_) {
    multiply(product, left.large_->value, right.large_->value);
  } else if (left.large_ || right.large_) {
    product = (left.large_ ? left : right).large_->value * (left.large_ ? right : left).small_;
  } else {
    multiply(product, left.small_, right.small_);
  }
  if (!large_ || large_.use_count() > 1) large_ = std::make_shared<Large>(large_ ? *large_ : Large{small_});
  large_->value += product;
}

}  // namespace cyk
