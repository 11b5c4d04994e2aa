#include "formats/escapes.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace cyk {

std::string HexEscape::spell(char32_t code_point) const {
  return fmt::format("{}{:02X}{}", opening, static_cast<std::uint32_t>(code_point), closing);
}

std::string HexEscape::read(std::string_view text) const {
  std::string plain;
  for (std::size_t mark = 0; (mark = text.find(opening)) != std::string_view::npos;) {
    const char* const last = text.data() + text.size();
    std::uint32_t code_point = 0;
    const auto [end, error] = std::from_chars(text.data() + mark + opening.size(), last, code_point, 16);
    const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    const bool valid =
        error == std::errc{} && end != last && *end == closing && code_point <= kMaxCodePoint && !is_surrogate;
    plain += text.substr(0, mark);
    plain += valid ? to_utf8(code_point) : std::string(opening);
    text.remove_prefix(valid ? static_cast<std::size_t>(end + 1 - text.data()) : mark + opening.size());
  }
  return plain += text;
}

}  // namespace cyk
