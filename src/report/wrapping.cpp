#include "report/wrapping.h"

#include <algorithm>

#include "report/renderers.h"

namespace cyk {
namespace {

struct Word {
  Text text;  // with the blank after it
  bool ends_in_comma = false;
};

std::vector<Word> words_of(const Text& text) {
  std::vector<Word> words(1);
  for (const Span span : text.spans()) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::size_t blank = span.style == Style::prose ? rest.find(' ') : std::string_view::npos;
      const std::string_view piece = blank == std::string_view::npos ? rest : rest.substr(0, blank + 1);
      words.back().text.append(piece, span.style, span.mark);
      words.back().ends_in_comma = piece.ends_with(", ");
      if (blank != std::string_view::npos) words.emplace_back();
      rest.remove_prefix(piece.size());
    }
  }
  if (words.back().text.empty()) words.pop_back();
  return words;
}

}  // namespace

std::vector<Text> wrap_bodies(const std::vector<Text>& bodies, std::size_t width) {
  std::vector<Text> lines;
  std::size_t used = 0;
  for (const Text& body : bodies) {
    const std::size_t needed = text_width(body) + 3;
    if (lines.empty() || used + needed > width) {
      lines.push_back(body);
      used = needed;
    } else {
      lines.back() += " | " + body;
      used += needed;
    }
  }
  return lines;
}

std::vector<Text> wrap_text(const Text& text, std::size_t width) {
  if (text_width(text) <= width) return {text};
  const std::vector<Word> words = words_of(text);
  std::vector<Text> lines;
  for (std::size_t first = 0; first < words.size();) {
    std::size_t end = first;
    std::size_t after_late_comma = 0;
    for (std::size_t used = 0; end < words.size(); ++end) {
      used += text_width(words[end].text);
      if (used > width && end > first) break;
      if (words[end].ends_in_comma && 3 * used >= 2 * width) after_late_comma = end + 1;
    }
    if (end < words.size() && after_late_comma > 0) end = after_late_comma;
    for (Text& line = lines.emplace_back(); first < end; ++first) line += words[first].text;
  }
  return lines;
}

std::size_t column_cap(const std::vector<std::size_t>& widths, std::size_t gap, std::size_t room,
                       std::size_t narrowest) {
  const auto total_under = [&](std::size_t cap) {
    std::size_t total = 0;
    for (const std::size_t width : widths) total += std::min(width, cap) + gap;
    return total;
  };
  std::size_t cap = std::max(room, narrowest);
  while (cap > narrowest && total_under(cap) > room) --cap;
  return cap;
}

}  // namespace cyk
