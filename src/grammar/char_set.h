// A set of code points, kept as ranges.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace cyk {

class CharSet {
 public:
  struct Range {
    char32_t first;
    char32_t last;  // inclusive
    bool operator==(const Range&) const = default;
  };

  CharSet() = default;
  explicit CharSet(char32_t only) : CharSet(only, only) {}
  CharSet(char32_t first, char32_t last) : ranges_{{first, last}} {}
  // In any order, and overlapping or not.
  explicit CharSet(std::vector<Range> ranges);

  // Ascending, and neither overlapping nor touching.
  std::span<const Range> ranges() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  bool contains(char32_t code_point) const;

  CharSet operator|(const CharSet& other) const;
  CharSet operator&(const CharSet& other) const { return ~(~*this | ~other); }
  CharSet operator-(const CharSet& other) const { return ~(~*this | other); }
  CharSet operator~() const;
  bool operator==(const CharSet&) const = default;

  // A name that no other set has: `a` for one visible character, else a class such as `[0-9a-f]` or `[\n]`.
  std::string name() const;

 private:
  std::vector<Range> ranges_;
};

}  // namespace cyk
