// A magnitude for each length, kept so that a convolution is a few plain dot products.
//
// The scale of a count changes only every two hundred lengths or so. So the mantissas lie side by side, in runs of one
// scale, and a stretch of products that is too small to matter is passed over whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "questions/sentences/magnitude.h"

namespace cyk::questions {

class Series {
 public:
  std::size_t size() const { return mantissas_.size(); }
  // 0 beyond its size.
  Magnitude operator[](std::size_t length) const {
    return length < size() ? Magnitude(mantissas_[length], scale_of(run_at(length))) : Magnitude();
  }

  // No greater length has been set. Those that are passed over are 0.
  void set_last(std::size_t length, Magnitude value);

  // The sum of left[i] × right[total - i] for i from `first` to `last`, which all lie within both.
  static Magnitude convolve(const Series& left, const Series& right, std::size_t total, std::size_t first,
                            std::size_t last);

 private:
  struct Change {
    std::size_t length;
    std::int64_t scale;
  };

  // Run 0 has the scale 0, and each change begins another.
  std::size_t run_at(std::size_t length) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(changes_, length, {}, &Change::length) - changes_.begin());
  }
  std::int64_t scale_of(std::size_t run) const { return run == 0 ? 0 : changes_[run - 1].scale; }
  std::size_t start_of(std::size_t run) const { return run == 0 ? 0 : changes_[run - 1].length; }
  std::size_t end_of(std::size_t run) const { return run == changes_.size() ? size() : changes_[run].length; }

  std::vector<double> mantissas_;
  std::vector<Change> changes_;
};

}  // namespace cyk::questions
