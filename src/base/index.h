// Indices that cannot be mixed up, and the containers that they index.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace cyk {

// A 32-bit index of one kind. By default it is none.
template <class Tag>
struct Index {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t value = kNone;

  constexpr Index() = default;
  constexpr explicit Index(std::size_t number) : value(static_cast<std::uint32_t>(number)) {}
  constexpr bool valid() const { return value != kNone; }
  friend constexpr auto operator<=>(Index, Index) = default;
};

// The indices from `first` up to `last`, for a range-based loop.
template <class Id>
struct IndexRange {
  struct Iterator {
    Id id;
    Id operator*() const { return id; }
    void operator++() { ++id.value; }
    bool operator==(const Iterator&) const = default;
  };
  std::size_t first = 0;
  std::size_t last = 0;

  Iterator begin() const { return {Id(first)}; }
  Iterator end() const { return {Id(last)}; }
  std::size_t size() const { return last - first; }
  bool empty() const { return first == last; }
};

// A vector that only `Id` can index.
template <class Id, class T>
class IndexVector : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  decltype(auto) operator[](Id id) { return std::vector<T>::operator[](id.value); }
  decltype(auto) operator[](Id id) const { return std::vector<T>::operator[](id.value); }
  IndexRange<Id> ids() const { return {0, this->size()}; }

  Id add(T item) {
    this->push_back(std::move(item));
    return Id(this->size() - 1);
  }
};

}  // namespace cyk
