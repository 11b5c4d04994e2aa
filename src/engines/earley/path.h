// What parsing records: the transition taken at each token. It takes two bytes a token while transitions are few.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engines/earley/growing_array.h"

namespace cyk::earley {

using TransitionId = Index<struct TransitionTag>;

class Path {
 public:
  std::size_t size() const { return low_halves_.size(); }
  std::size_t bytes() const { return low_halves_.bytes() + high_halves_.bytes(); }

  TransitionId operator[](std::size_t position) const {
    const std::size_t low = low_halves_[position];
    return TransitionId(position < first_high_ ? low : low | std::size_t{high_halves_[position - first_high_]} << 16);
  }

  // All are below `transition_count`, which never falls.
  void append(std::span<const TransitionId> taken, std::size_t transition_count) {
    const auto append_halves = [&](GrowingArray<std::uint16_t>& halves, int shift) {
      std::ranges::transform(taken, halves.extend(taken.size()),
                             [shift](TransitionId id) { return static_cast<std::uint16_t>(id.value >> shift); });
    };
    append_halves(low_halves_, 0);
    if (transition_count <= 1 << 16) {
      first_high_ = size();
    } else {
      append_halves(high_halves_, 16);
    }
  }

 private:
  GrowingArray<std::uint16_t> low_halves_;
  GrowingArray<std::uint16_t> high_halves_;
  std::size_t first_high_ = 0;
};

}  // namespace cyk::earley
