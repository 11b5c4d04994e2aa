// Names that NLTK cannot read, such as `,` or `PRP$`, are written with escapes: `_x2C_`, `PRP_x24_`.
#pragma once

#include <string>
#include <string_view>

namespace cyk {

// The `#%` line of a file whose names are escaped. Without it, `_x2C_` is just a name.
constexpr std::string_view kEscapedNamesDirective = "escaped-names";

bool nltk_can_read(std::string_view name, bool terminal);
std::string escape_for_nltk(std::string_view name, bool terminal);
std::string unescape_from_nltk(std::string_view name);

}  // namespace cyk
