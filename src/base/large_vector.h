// Growth for vectors that may reach many megabytes, where faulting in small pages can cost more than filling them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace cyk {

// Asks the system to back untouched memory with huge pages. It does nothing to a small block, or where there are none.
void prefer_huge_pages(void* block, std::size_t bytes);

template <class T>
void reserve_large(std::vector<T>& values, std::size_t capacity) {
  if (capacity <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(capacity);
  prefer_huge_pages(larger.data(), capacity * sizeof(T));
  larger.insert(larger.end(), values.begin(), values.end());
  values.swap(larger);
}

// Makes room for `more`, doubling as a vector would.
template <class T>
void make_room_for(std::vector<T>& values, std::size_t more) {
  if (values.capacity() - values.size() < more) [[unlikely]] {
    reserve_large(values, values.size() + std::max(values.size(), more));
  }
}

}  // namespace cyk
