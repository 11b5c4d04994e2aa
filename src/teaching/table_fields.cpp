// Cuts a line of a student's table into fields.
#include "teaching/table_fields.h"

#include <algorithm>

#include "base/text.h"

namespace cyk {
namespace {

bool delimits(char32_t character, Delimiter delimiter) {
  switch (delimiter) {
    case Delimiter::bar:
      return character == '|' || character == U'│' || character == '&';
    case Delimiter::tab:
      return character == '\t';
    case Delimiter::semicolon:
      return character == ';';
    case Delimiter::comma:
      return character == ',';
    case Delimiter::space:
      break;
  }
  return is_space(character);
}

}  // namespace

std::vector<TableField> cut_fields(std::string_view line, Delimiter delimiter) {
  std::vector<TableField> fields(1);
  bool in_quotes = false;
  bool in_braces = false;
  bool after_comma = false;
  for (std::size_t at = 0; at < line.size();) {
    const auto [character, size] = decode(line, at);
    TableField& field = fields.back();
    const bool joins = delimiter == Delimiter::space && (after_comma || field.text.empty());
    if (field.text.empty()) field.offset = at;
    if (character == '"' || character == U'“' || character == U'”') {
      in_quotes = !in_quotes;
      field.enclosed = true;
    } else if (delimits(character, delimiter) && !in_quotes && !in_braces && !joins) {
      fields.push_back({.offset = at + size});
    } else if (!field.text.empty() || !is_space(character)) {
      if (character == '{' || character == '}') in_braces = character == '{';
      field.enclosed = field.enclosed || in_braces;
      field.text += line.substr(at, size);
    }
    if (!is_space(character)) after_comma = character == ',';
    at += size;
  }
  for (TableField& field : fields) field.text = std::string(trim(field.text));
  if (delimiter == Delimiter::space && fields.back().text.empty()) fields.pop_back();
  return fields;
}

bool is_ruling(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("─") || has("═")) return true;
  const bool has_stroke = has("---") || has("===") || has(":-") || has("+-");
  return has_stroke && line.find_first_not_of("-=+|: \t") == std::string_view::npos;
}

}  // namespace cyk
