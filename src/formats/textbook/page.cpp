#include "formats/textbook/page.h"

#include <algorithm>

#include "base/text.h"

namespace cyk::textbook {

void Page::erase(Text part) { std::fill_n(text_.chars.data() + index_of(part), part.size(), U' '); }

std::string Page::spell(Text part) const {
  std::string spelled;
  for (const char32_t character : part) {
    if (character < 0x80) {
      spelled += static_cast<char>(character);
    } else {
      spelled += is_quotation(character) ? '"' + std::string(quotation(character)) + '"' : to_utf8(character);
    }
  }
  return spelled;
}

std::string Page::show(Text part) const {
  constexpr std::size_t kLongestShown = 100;
  std::string shown = spell(part.substr(0, kLongestShown));
  std::ranges::replace(shown, '\n', ' ');
  return quote(shown);
}

std::string Page::show_some(const std::vector<Text>& parts) const {
  constexpr std::size_t kMostShown = 6;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(parts.size(), kMostShown); ++i) shown.push_back(show(parts[i]));
  if (parts.size() > kMostShown) shown.push_back(plural(parts.size() - kMostShown, "other"));
  return list_in_words(shown, "and");
}

std::string Page::as_written(Text part) const {
  const std::size_t begin = offset_of(part);
  const std::string_view written = reading_.text().substr(begin, offset_of(part.substr(part.size())) - begin);
  std::string spelled = spell(part);
  return latex_ || spelled == written || make_plain(written).chars != part ? std::move(spelled) : std::string(written);
}

void Page::report(Severity severity, Text place, fmt::string_view pattern, fmt::format_args args) {
  if (!reported_.emplace(pattern.data(), pattern.size()).second) return;
  std::string message = fmt::vformat(pattern, args);
  severity == Severity::note ? reading_.note(offset_of(place), std::move(message))
                             : reading_.warn(offset_of(place), std::move(message));
}

}  // namespace cyk::textbook
