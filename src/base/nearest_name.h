// Finds the name that a mistyped one was meant to be.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cyk {

class NearestName {
 public:
  explicit NearestName(std::string_view typed);

  // The name must outlive this.
  void consider(std::string_view name);

  // The first of the nearest, by edit distance in any case; none if nothing was near.
  std::optional<std::string_view> name() const { return name_; }
  // "; did you mean 'x'?", or nothing.
  std::string suggestion() const;

 private:
  std::size_t distance_to(std::string_view name);

  std::u32string typed_;          // in lower case
  std::size_t distance_;          // a nearer name has less
  std::vector<std::size_t> row_;  // working memory
  std::optional<std::string_view> name_;
};

}  // namespace cyk
