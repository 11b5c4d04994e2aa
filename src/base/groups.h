// Values grouped by key in two flat arrays: the adjacency lists of the whole project.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace cyk {

template <class Key, class Value>
class Groups {
 public:
  using Pairs = std::vector<std::pair<Key, Value>>;

  Groups() = default;

  // The values of one key keep their order.
  Groups(std::size_t key_count, const Pairs& pairs) : starts_(key_count + 1), values_(pairs.size()) {
    for (const auto& pair : pairs) ++starts_[pair.first.value];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t i = pairs.size(); i-- > 0;) values_[--starts_[pairs[i].first.value]] = pairs[i].second;
  }

  std::span<const Value> operator[](Key key) const {
    return {values_.data() + starts_[key.value], values_.data() + starts_[key.value + 1]};
  }
  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Value> values() const { return values_; }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<Value> values_;
};

}  // namespace cyk
