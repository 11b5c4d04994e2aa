// Undoes what word processors, slides and web pages do to characters. Textbook grammars and their inputs both need it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.h"

namespace cyk {

struct PlainText {
  std::u32string chars;
  std::vector<std::uint32_t> origins;  // the byte that each came from, and then the end
};

// Reads `S₀` as `S_0`, applies NFKC, makes the look-alikes of ' " - * | < > and ε plain, and drops what is invisible.
PlainText make_plain(std::string_view text);

inline bool is_letter_or_digit(char32_t code_point) {
  if (code_point >= 0x80) return is_letter(code_point) || is_digit(code_point);
  return (code_point >= '0' && code_point <= '9') || ((code_point | 0x20) >= 'a' && (code_point | 0x20) <= 'z');
}

}  // namespace cyk
