#include "teaching/table_fields.h"

#include <algorithm>
#include <array>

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

// Whether one of the last two words is "not", or ends in "n't".
bool ends_in_negation(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  return std::any_of(
      words.end() - std::min<std::ptrdiff_t>(std::ssize(words), 2), words.end(),
      [](std::string_view word) { return word.ends_with("not") || word.ends_with("n't") || word.ends_with("n’t"); });
}

// "Yes" or "no" as a clause of its own, at the start of `text`: so not that of "no S in the top cell".
std::optional<bool> plain_answer(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t?:=,;|\"-"), text.size()));
  const std::string_view word = trim(text.substr(0, text.find_first_of("\t.,;:!|\"(")));
  if (word == "yes" || word == "true") return true;
  return word == "no" || word == "false" ? std::optional(false) : std::nullopt;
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
  for (const std::string_view command : {"\\hline", "\\cline", "\\begin{", "\\end{"}) {
    if (trim(line).starts_with(command) && !has("&")) return true;
  }
  const bool has_stroke = has("---") || has("===") || has(":-") || has("+-");
  return has_stroke && line.find_first_not_of("-=+|: \t") == std::string_view::npos;
}

bool is_grammar_rule(std::string_view line) {
  return std::ranges::any_of(std::array{"->", "→", "::="}, [&](std::string_view arrow) {
    const std::size_t at = line.find(arrow);
    if (at == std::string_view::npos) return false;
    const std::vector<std::string_view> head = split_words(line.substr(0, at));
    return head.size() == 1 && !is_digit(decode(head.front()).code_point);
  });
}

std::optional<bool> stated_verdict(std::string_view line) {
  static constexpr auto kPhrases = std::to_array<std::pair<std::string_view, bool>>({{"accepted", true},
                                                                                     {"rejected", false},
                                                                                     {"in the language", true},
                                                                                     {"in l(g)", true},
                                                                                     {"∈ l(g)", true},
                                                                                     {"∉ l(g)", false},
                                                                                     {"∈ l", true},
                                                                                     {"∉ l", false},
                                                                                     {"∈l", true},
                                                                                     {"∉l", false}});
  const std::string text = to_lower(line);
  const auto& [phrase, accepts] =
      *std::ranges::min_element(kPhrases, {}, [&](const auto& known) { return text.find(known.first); });
  const std::size_t at = text.find(phrase);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view before = std::string_view(text).substr(0, at);
  const std::string_view after = std::string_view(text).substr(at + phrase.size());
  const std::size_t question_mark = after.find('?');
  const bool asks = question_mark != std::string_view::npos || before.find("whether") != std::string_view::npos;
  const std::optional<bool> answer =
      plain_answer(question_mark == std::string_view::npos ? after : after.substr(question_mark));
  if (asks && !answer) return std::nullopt;
  return (accepts != ends_in_negation(before)) == answer.value_or(true);
}

}  // namespace cyk
