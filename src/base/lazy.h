// A value that is built on first use, once, whichever threads ask.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace cyk {

template <class T>
class Lazy {
 public:
  // If `make` throws, as when a budget runs out, the next call tries again.
  template <class Make>
  const T& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(mutex_);
      if (!value_) value_.reset(new T(make()));  // NOLINT(modernize-make-unique): T need not be movable
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> ready_ = false;
  mutable std::shared_ptr<const T> value_;  // shared, so that T may be incomplete where the owner is destroyed
};

}  // namespace cyk
