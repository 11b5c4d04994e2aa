#include "document/styled_text.h"

#include "base/text.h"

namespace cyk {

std::string Text::plain() const {
  std::string text;
  for (const Span span : spans()) text += span.text;
  return text;
}

Text& Text::append(std::string_view text, Style style, Mark mark) {
  if (text.empty()) return *this;
  packed_ += static_cast<char>(style);
  packed_ += static_cast<char>(mark);
  append_printable(packed_, text);
  return *this;
}

Text marked(Text text, Mark mark) {
  if (mark == Mark::none) return text;
  for (const Span span : text.spans()) {
    if (span.mark == Mark::none) text.packed_[span.text.data() - text.packed_.data() - 1] = static_cast<char>(mark);
  }
  return text;
}

Text operator+(Text left, const Text& right) {
  left += right;
  return left;
}

Text join(const std::vector<Text>& items, const Text& separator) {
  Text joined;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) joined += separator;
    joined += items[i];
  }
  return joined;
}

Text join_in_words(const std::vector<Text>& items, std::string_view conjunction) {
  if (items.size() < 2) return join(items, {});
  return join({items.begin(), items.end() - 1}, ", ") + (" " + std::string(conjunction) + " ") + items.back();
}

Text set_of(const std::vector<Text>& items) { return items.empty() ? Text("∅") : "{" + join(items, ", ") + "}"; }

}  // namespace cyk
