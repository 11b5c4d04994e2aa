#include "grammar/char_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace cyk {
namespace {

bool is_visible(char32_t code_point) {
  return code_point > ' ' && (code_point < 0x7F || (is_letter(code_point) && cell_width(code_point) > 0));
}

std::string spell_in_class(char32_t code_point) {
  if (std::u32string_view(U"\\]^-").find(code_point) != std::u32string_view::npos) return '\\' + to_utf8(code_point);
  if (is_visible(code_point)) return to_utf8(code_point);
  if (code_point < 0x80) return printable(to_utf8(code_point));
  return fmt::format("\\u{{{:X}}}", static_cast<unsigned>(code_point));
}

}  // namespace

CharSet::CharSet(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  for (const Range& range : ranges) {
    if (!ranges_.empty() && range.first <= ranges_.back().last + 1) {
      ranges_.back().last = std::max(ranges_.back().last, range.last);
    } else {
      ranges_.push_back(range);
    }
  }
}

bool CharSet::contains(char32_t code_point) const {
  const auto range = std::ranges::lower_bound(ranges_, code_point, {}, &Range::last);
  return range != ranges_.end() && range->first <= code_point;
}

CharSet CharSet::operator|(const CharSet& other) const {
  std::vector<Range> both = ranges_;
  both.insert(both.end(), other.ranges_.begin(), other.ranges_.end());
  return CharSet(std::move(both));
}

CharSet CharSet::operator~() const {
  CharSet rest;
  char32_t next = 0;
  for (const Range& range : ranges_) {
    if (range.first > next) rest.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kMaxCodePoint) rest.ranges_.push_back({next, kMaxCodePoint});
  return rest;
}

std::string CharSet::name() const {
  if (ranges_.size() == 1 && ranges_[0].first == ranges_[0].last && is_visible(ranges_[0].first)) {
    return to_utf8(ranges_[0].first);
  }
  const bool negated = contains(0) && contains(kMaxCodePoint);
  std::string text = negated ? "[^" : "[";
  for (const CharSet shown = negated ? ~*this : *this; const Range& range : shown.ranges_) {
    text += spell_in_class(range.first);
    if (range.last > range.first + 1) text += '-';
    if (range.last > range.first) text += spell_in_class(range.last);
  }
  return text + ']';
}

}  // namespace cyk
