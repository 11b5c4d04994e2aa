#include "base/unicode.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "base/text.h"

namespace cyk {
namespace {

bool in_categories(char32_t code_point, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return first <= category && category <= last;
}

}  // namespace

bool is_wide_space(char32_t code_point) {
  return code_point == 0x85 || in_categories(code_point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}
bool is_letter(char32_t code_point) { return in_categories(code_point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_ME); }
bool is_upper(char32_t code_point) { return in_categories(code_point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LU); }
bool is_lower(char32_t code_point) { return in_categories(code_point, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LL); }
bool is_digit(char32_t code_point) { return in_categories(code_point, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_ND); }

bool is_control(char32_t code_point) {
  const auto within = [code_point](char32_t first, char32_t last) { return first <= code_point && code_point <= last; };
  return code_point < ' ' || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069) ||
         code_point == 0xFEFF;
}

std::size_t cell_width(char32_t code_point) {
  return static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code_point)));
}

char32_t to_lower(char32_t code_point) {
  if (code_point < 0x80) return code_point >= 'A' && code_point <= 'Z' ? code_point - 'A' + 'a' : code_point;
  return static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(code_point)));
}

std::string to_lower(std::string_view text) {
  std::string lower;
  for (std::size_t at = 0; at < text.size();) {
    const auto [code_point, size] = decode(text, at);
    append_utf8(lower, to_lower(code_point));
    at += size;
  }
  return lower;
}

std::string to_nfkc(std::string_view text) {
  constexpr auto kNfkc = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             static_cast<utf8proc_ssize_t>(text.size()), &bytes, kNfkc);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace cyk
