#include "base/nearest_name.h"

#include <algorithm>

#include "base/text.h"

namespace cyk {
namespace {

// Nobody mistypes more than this, and the distance costs the square of the length.
constexpr std::size_t kLongestTypedName = 100;

}  // namespace

NearestName::NearestName(std::string_view typed)
    : typed_(to_lower(abbreviate(typed, kLongestTypedName))),
      length_(count_code_points(typed_)),
      distance_(length_ / 2 + 2) {}

void NearestName::consider(std::string_view name) {
  const std::size_t length = count_code_points(name);
  if (std::max(length, length_) - std::min(length, length_) >= distance_) return;
  if (const std::size_t distance = edit_distance(typed_, to_lower(name)); distance < distance_) {
    distance_ = distance;
    name_ = name;
  }
}

std::string NearestName::suggestion() const { return name_ ? "; did you mean " + quote(*name_) + "?" : ""; }

}  // namespace cyk
