#include "base/nearest_name.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace cyk {
namespace {

// Nobody mistypes more than this, and the distance costs the square of the length.
constexpr std::size_t kLongestTypedName = 100;

// Two fifths of a name may be wrong, or two letters that changed places, but never all of it.
std::size_t too_many_edits(std::size_t length) {
  return std::min(length, std::max<std::size_t>(2 * length / 5, 2) + 1);
}

}  // namespace

NearestName::NearestName(std::string_view typed)
    : typed_(to_code_points(to_lower(abbreviate(typed, kLongestTypedName)))),
      distance_(too_many_edits(typed_.size())),
      row_(typed_.size() + 1) {}

void NearestName::consider(std::string_view name) {
  const std::size_t length = count_code_points(name);
  if (std::max(length, typed_.size()) - std::min(length, typed_.size()) >= distance_) return;
  const std::size_t distance = distance_to(name);
  if (distance >= distance_) return;
  // Two edits make nearly any short name of another.
  if (2 * distance > typed_.size() && !std::ranges::is_permutation(to_code_points(to_lower(name)), typed_)) return;
  distance_ = distance;
  name_ = name;
}

// The fewest insertions, deletions and replacements of code points. It gives up once they are `distance_` or more.
std::size_t NearestName::distance_to(std::string_view name) {
  std::iota(row_.begin(), row_.end(), 0);
  for (std::size_t at = 0; at < name.size();) {
    const auto [code_point, size] = decode(name, at);
    at += size;
    const char32_t lower = to_lower(code_point);
    std::size_t diagonal = row_[0]++;
    std::size_t least = row_[0];
    for (std::size_t j = 1; j < row_.size(); ++j) {
      const std::size_t replaced = diagonal + (lower == typed_[j - 1] ? 0 : 1);
      diagonal = row_[j];
      row_[j] = std::min({replaced, row_[j] + 1, row_[j - 1] + 1});
      least = std::min(least, row_[j]);
    }
    if (least >= distance_) return least;
  }
  return row_.back();
}

std::string NearestName::suggestion() const { return name_ ? "; did you mean " + quote(*name_) + "?" : ""; }

}  // namespace cyk
