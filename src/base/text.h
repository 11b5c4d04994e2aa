// UTF-8 text: code points, lines, words, and showing it safely.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.h"

namespace cyk {

constexpr char32_t kMaxCodePoint = 0x10FFFF;
constexpr char32_t kBadByte = 0x110000;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Decoded {
  char32_t code_point;  // kBadByte, with size 1, where the text is not UTF-8
  std::size_t size;
};

Decoded decode_multibyte(std::string_view text);

// The code point that starts at byte `at`, which is inside `text`.
inline Decoded decode(std::string_view text, std::size_t at = 0) {
  const auto byte = static_cast<unsigned char>(text[at]);
  return byte < 0x80 ? Decoded{byte, 1} : decode_multibyte(text.substr(at));
}

void append_utf8(std::string& text, char32_t code_point);
std::string to_utf8(char32_t code_point);
std::string to_utf8(std::u32string_view text);
std::u32string to_code_points(std::string_view text);
std::size_t count_code_points(std::string_view text);
// The start of the code point that holds byte `at`.
std::size_t code_point_start(std::string_view text, std::size_t at);
// The length of the longest prefix that is UTF-8.
std::size_t valid_utf8_length(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

// Lines without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);
// The first byte from `at` on that starts white space, or that does not.
std::size_t find_space(std::string_view text, std::size_t at, bool space);
// The pieces between white space, Unicode's included.
std::vector<std::string_view> split_words(std::string_view text);
std::string_view trim(std::string_view text);
// All of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

// With control characters and bad bytes spelled as escapes, so that it cannot steer a terminal.
std::string printable(std::string_view text);
void append_printable(std::string& out, std::string_view text);
// For a message: printable, abbreviated, and in whichever quotes it lacks.
std::string quote(std::string_view text);
// At most `bytes` of the text, and an ellipsis if that is not all.
std::string abbreviate(std::string_view text, std::size_t bytes);
// The terminal cells that printable text takes.
std::size_t display_width(std::string_view text);

// "1 rule", "5,517 rules".
std::string plural(std::size_t count, std::string_view noun);
// "a, b or c".
std::string list_in_words(const std::vector<std::string>& items, std::string_view conjunction);

}  // namespace cyk
