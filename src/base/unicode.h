// Properties of code points, and conversions that need Unicode's tables.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cyk {

bool is_wide_space(char32_t code_point);

// Unicode's White_Space.
inline bool is_space(char32_t code_point) {
  if (code_point < 0x80) return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
  return is_wide_space(code_point);
}

bool is_letter(char32_t code_point);  // combining marks too, since they belong to their letter
bool is_upper(char32_t code_point);
bool is_lower(char32_t code_point);
bool is_digit(char32_t code_point);
constexpr auto is_printable_ascii = [](char byte) { return byte >= ' ' && byte <= '~'; };
// Whether it acts on a terminal, or on the direction of the text, instead of showing.
bool is_control(char32_t code_point);
std::size_t cell_width(char32_t code_point);
char32_t to_lower(char32_t code_point);

// These take valid UTF-8.
std::string to_lower(std::string_view text);
std::string to_nfkc(std::string_view text);

}  // namespace cyk
