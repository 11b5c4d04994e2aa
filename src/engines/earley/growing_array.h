// An array that may grow by every token. Where the system can move pages, it grows without being copied, so its memory
// is touched once and never held twice, as a vector's would be.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "base/index.h"

namespace cyk::earley {

class GrowingBlock {
 public:
  GrowingBlock() = default;
  GrowingBlock(GrowingBlock&& other) noexcept { *this = std::move(other); }
  GrowingBlock& operator=(GrowingBlock&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~GrowingBlock();

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  // To at least that size, with the same contents.
  void grow(std::size_t bytes);

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

// `Id` indexes it.
template <class T, class Id = std::size_t>
class GrowingArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::size_t bytes() const { return block_.bytes(); }
  IndexRange<Id> ids() const { return {0, size_}; }

  T* begin() { return static_cast<T*>(block_.data()); }
  const T* begin() const { return static_cast<const T*>(block_.data()); }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& operator[](Id id) { return begin()[number_of(id)]; }
  const T& operator[](Id id) const { return begin()[number_of(id)]; }
  T& back() { return end()[-1]; }

  Id add(T value) {
    new (extend(1)) T(value);
    return Id(size_ - 1);
  }
  // Returns the new values, which are yet to be written.
  T* extend(std::size_t count) {
    if ((size_ + count) * sizeof(T) > block_.bytes()) [[unlikely]] {
      block_.grow((size_ + count) * sizeof(T));
    }
    return begin() + std::exchange(size_, size_ + count);
  }
  void grow_to(std::size_t size) {
    while (size_ < size) add(T());
  }

 private:
  static std::size_t number_of(Id id) {
    if constexpr (std::is_integral_v<Id>) {
      return id;
    } else {
      return id.value;
    }
  }

  GrowingBlock block_;
  std::size_t size_ = 0;
};

}  // namespace cyk::earley
