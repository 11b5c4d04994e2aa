// Fits text to the width of a page, counted in terminal cells.
#pragma once

#include <cstddef>
#include <vector>

#include "document/styled_text.h"

namespace cyk {

// The bodies of a rule, joined by bars into lines of about `width` cells. A later line starts after its bar.
std::vector<Text> wrap_bodies(const std::vector<Text>& bodies, std::size_t width);

// Breaks at blanks in prose, and rather after a comma. A longer word keeps a line to itself.
std::vector<Text> wrap_text(const Text& text, std::size_t width);

// The width to which the widest columns must shrink so that all of them, each with a gap, fit into `room`. It is never
// less than `narrowest`.
std::size_t column_cap(const std::vector<std::size_t>& widths, std::size_t gap, std::size_t room,
                       std::size_t narrowest);

}  // namespace cyk
