#include "questions/sentences/series.h"

#include "kernels/convolution.h"

namespace cyk::questions {
namespace {

// Products of mantissas are under two units, so those this many scales below a term are lost in its rounding.
constexpr std::int64_t kNegligibleScales = 3;

}  // namespace

void Series::set_last(std::size_t length, Magnitude value) {
  if (!changes_.empty() && changes_.back().length == length) changes_.pop_back();
  if (!value.is_zero() && value.scale_ != scale_of(changes_.size())) changes_.push_back({length, value.scale_});
  mantissas_.resize(length + 1);
  mantissas_.back() = value.mantissa_;
}

Magnitude Series::convolve(const Series& left, const Series& right, std::size_t total, std::size_t first,
                           std::size_t last) {
  // Where one series grows faster than the other, the greatest terms are at one end.
  const std::int64_t scale_at_end = (left[last] * right[total - last]).scale_;
  Magnitude sum;
  std::size_t left_run = left.run_at(first);
  std::size_t right_run = right.run_at(total - first);
  for (std::size_t begin = first;;) {
    const std::size_t end = std::min({last + 1, left.end_of(left_run), total - right.start_of(right_run) + 1});
    const std::int64_t scale = left.scale_of(left_run) + right.scale_of(right_run);
    if (scale + kNegligibleScales > std::max(scale_at_end, sum.scale_)) {
      sum += {dot_with_reversed(&left.mantissas_[begin], &right.mantissas_[total + 1 - end], end - begin), scale};
    }
    if (end > last) return sum;
    if (end == left.end_of(left_run)) ++left_run;
    if (total - end < right.start_of(right_run)) --right_run;
    begin = end;
  }
}

}  // namespace cyk::questions
