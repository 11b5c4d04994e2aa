#include "formats/nltk_names.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace cyk {
namespace {

constexpr std::string_view kEscapeMark = "_x";

// Python's \w takes letters and digits, but not the combining marks, which have no width.
bool fits_nonterminal(char32_t code_point, bool first) {
  if (code_point == '_' || code_point == '/') return true;
  if (std::u32string_view(U"^<>-").find(code_point) != std::u32string_view::npos) return !first;
  return (is_letter(code_point) && cell_width(code_point) > 0) || is_digit(code_point);
}

std::string escape_where_needed(std::string_view name, bool terminal, bool escape_marks) {
  const bool both_quotes = name.find('\'') != std::string_view::npos && name.find('"') != std::string_view::npos;
  std::string escaped;
  for (std::size_t at = 0; at < name.size();) {
    const auto [code_point, size] = decode(name, at);
    const bool fits = terminal ? !is_control(code_point) && !(both_quotes && code_point == '"')
                               : fits_nonterminal(code_point, at == 0);
    if (fits && !(escape_marks && name.substr(at).starts_with(kEscapeMark))) {
      escaped += name.substr(at, size);
    } else {
      escaped += fmt::format("{}{:02X}_", kEscapeMark, static_cast<std::uint32_t>(code_point));
    }
    at += size;
  }
  return escaped;
}

}  // namespace

bool nltk_can_read(std::string_view name, bool terminal) { return escape_where_needed(name, terminal, false) == name; }

std::string escape_for_nltk(std::string_view name, bool terminal) { return escape_where_needed(name, terminal, true); }

std::string unescape_from_nltk(std::string_view name) {
  std::string plain;
  for (std::size_t mark = 0; (mark = name.find(kEscapeMark)) != std::string_view::npos;) {
    const char* const last = name.data() + name.size();
    std::uint32_t code_point = 0;
    const auto [end, error] = std::from_chars(name.data() + mark + kEscapeMark.size(), last, code_point, 16);
    const bool is_escape = error == std::errc{} && end != last && *end == '_' && code_point <= kMaxCodePoint;
    plain += name.substr(0, mark);
    plain += is_escape ? to_utf8(code_point) : std::string(kEscapeMark);
    name.remove_prefix(is_escape ? static_cast<std::size_t>(end + 1 - name.data()) : mark + kEscapeMark.size());
  }
  return plain += name;
}

}  // namespace cyk
