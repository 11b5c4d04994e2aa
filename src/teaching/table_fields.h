// Cuts the text of a student's table into fields, whether it was typed or saved from a spreadsheet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cyk {

enum class Delimiter { bar, tab, semicolon, comma, space };

struct TableField {
  std::string text;        // trimmed, and without its quotes
  std::size_t offset = 0;  // in bytes, within its line
  bool enclosed = false;   // in quotes or braces
};

// Quotes and braces hold a field together. Under Delimiter::space, so does a comma.
std::vector<TableField> cut_fields(std::string_view line, Delimiter delimiter);

// Whether the line is a border or a rule, as in a drawn or a Markdown table.
bool is_ruling(std::string_view line);

}  // namespace cyk
