// Escapes that spell a code point in hexadecimal between two marks, such as `\u{2C}` or `_x2C_`.
#pragma once

#include <string>
#include <string_view>

namespace cyk {

struct HexEscape {
  std::string_view opening;
  char closing;

  std::string spell(char32_t code_point) const;
  // `text` with its escapes replaced. What only looks like one stays.
  std::string read(std::string_view text) const;
};

// In the quotes of textbook notation it is the only escape, so that any other backslash is just a backslash.
constexpr HexEscape kTextbookEscape{"\\u{", '}'};
// For names that NLTK cannot read, such as `,` or `PRP$`.
constexpr HexEscape kNltkEscape{"_x", '_'};
// The `#%` line of an NLTK file whose names are escaped. Without it, `_x2C_` is just a name.
constexpr std::string_view kEscapedNamesDirective = "escaped-names";

}  // namespace cyk
