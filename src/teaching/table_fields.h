// One line of a student's table, typed or saved from a spreadsheet: its fields, or what else it is.
#pragma once

#include <cstddef>
#include <optional>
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

// Whether the line is a border, as in a drawn table or one in Markdown or LaTeX.
bool is_ruling(std::string_view line);
// Whether it copies a rule from the exercise.
bool is_grammar_rule(std::string_view line);
// Whether it says that the input is accepted. None if it does not say, or only asks.
std::optional<bool> stated_verdict(std::string_view line);

}  // namespace cyk
