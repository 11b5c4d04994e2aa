// Rows of comma-separated values that are safe to open in a spreadsheet.
#pragma once

#include <span>
#include <string>

namespace cyk {

// Without a line end. A cell that a spreadsheet would run as a formula gets an apostrophe in front, and control
// characters are spelled as escapes.
std::string csv_row(std::span<const std::string> cells);

// With an apostrophe in front if a spreadsheet would turn it into a number or a date, as it does 0011 and 1/2.
std::string kept_as_text(std::string cell);

}  // namespace cyk
