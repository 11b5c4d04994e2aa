// Building text and documents.
#include "document/document.h"

#include <algorithm>
#include <iterator>

namespace cyk {

Text::Text(std::string text, Style style, Mark mark) {
  if (!text.empty()) spans.push_back({std::move(text), style, mark});
}

std::string Text::plain() const {
  std::string text;
  for (const Span& span : spans) text += span.text;
  return text;
}

Text& Text::operator+=(const Text& more) {
  for (const Span& span : more.spans) {
    const bool continues = !spans.empty() && span.style == Style::prose && spans.back().style == Style::prose &&
                           spans.back().mark == span.mark;
    if (continues) {
      spans.back().text += span.text;
    } else {
      spans.push_back(span);
    }
  }
  return *this;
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

Text marked(Text text, Mark mark) {
  for (Span& span : text.spans) {
    if (span.mark == Mark::none) span.mark = mark;
  }
  return text;
}

Document& Document::add(Block block) {
  blocks.push_back(std::move(block));
  return *this;
}

Document& Document::add(Figure figure) {
  Figures alone;
  alone.figures.push_back(std::move(figure));
  return add(std::move(alone));
}

Document& Document::append(Document more) {
  if (title.empty()) title = std::move(more.title);
  std::ranges::move(more.blocks, std::back_inserter(blocks));
  return *this;
}

}  // namespace cyk
