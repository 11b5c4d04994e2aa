// One model for ABNF, EBNF and GBNF: named expressions, as written in one file. Their parsers build it on a stack.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reading.h"

namespace cyk::expressions {

using ExpressionId = Index<struct ExpressionTag>;

constexpr std::uint64_t kUnbounded = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kLargestCount = std::numeric_limits<std::uint32_t>::max();
// Later stages recurse over an expression.
constexpr std::uint32_t kDeepestExpression = 700;

struct Expression {
  enum class Kind : std::uint8_t { characters, literal, name, prose, sequence, choice, repetition, difference };
  Kind kind;
  std::string_view place;  // in the file
  std::string text;        // of a literal, a name or prose
  std::vector<ExpressionId> parts;
  CharSet chars;
  std::uint64_t least = 0;  // of a repetition
  std::uint64_t most = 0;
  bool any_case = false;  // of a literal's ASCII letters
  std::uint32_t depth = 0;
};

struct Definition {
  std::string name;
  std::string_view place;
  ExpressionId body;
  bool extends = false;  // as ABNF's `=/` does
};

// The actions take the text that the parser has matched, and leave one expression on the stack.
class Syntax {
 public:
  Syntax(Reading& reading, Format format)
      : reading_(&reading), format_(format), has_code_points_(reading.text().find("#x") != std::string_view::npos) {}

  Reading& reading() const { return *reading_; }
  Format format() const { return format_; }
  const std::vector<Definition>& definitions() const { return definitions_; }
  const Expression& operator[](ExpressionId id) const { return expressions_[id]; }
  // What two spellings of one name have in common.
  std::string key_of(std::string_view name) const;

  void push_name(std::string_view matched);
  // Between one mark on each side.
  void push_quoted(std::string_view matched);
  void push_prose(std::string_view matched);
  void push_any_character(std::string_view matched) { push_characters(matched, ~CharSet()); }
  void push_literal(std::string_view place, std::string text, bool any_case = false);
  void push_characters(std::string_view place, CharSet chars);

  // Of all that was pushed within the match.
  void make_sequence(std::string_view matched) { collect(Expression::Kind::sequence, matched); }
  void make_choice(std::string_view matched) { collect(Expression::Kind::choice, matched); }
  // Of the last, or the last two.
  void make_option(std::string_view matched) { repeat(matched, 0, 1); }
  void make_star(std::string_view matched) { repeat(matched, 0, kUnbounded); }
  // `?`, `*` or `+`, at the end of the match.
  void apply_postfix(std::string_view matched);
  void make_difference(std::string_view matched);
  void repeat(std::string_view place, std::uint64_t least, std::uint64_t most);
  // The last, `least` to `most` times, with commas and optional blanks between. Empty elements do not count.
  void make_list(std::string_view place, std::uint64_t least, std::uint64_t most);

  void begin_definition(std::string_view name);
  void mark_as_extension(std::string_view) { definitions_.back().extends = true; }
  void end_definition(std::string_view);

  // These report a fault at `digits`, or at `place`.
  std::uint64_t read_count(std::string_view digits, std::uint64_t if_empty) const;
  char32_t read_code_point(std::string_view digits, int base) const;
  CharSet::Range make_range(std::string_view place, char32_t first, char32_t last) const;
  [[noreturn]] void fail(std::string_view place, std::string message) const;
  // Kept until the whole file has been parsed, since another dialect may be tried instead.
  void warn(std::string_view place, std::string_view message);
  void report_warnings() const;

  static std::string_view inside(std::string_view quoted) { return quoted.substr(1, quoted.size() - 2); }

 private:
  ExpressionId add(Expression expression);
  ExpressionId add_repetition(std::string_view place, ExpressionId part, std::uint64_t least, std::uint64_t most);
  void collect(Expression::Kind kind, std::string_view matched);

  Reading* reading_;
  Format format_;
  bool has_code_points_;  // as `#xA`, so that its author knows how to write a line feed
  IndexVector<ExpressionId, Expression> expressions_;
  std::vector<Definition> definitions_;
  std::vector<ExpressionId> stack_;
  std::vector<std::pair<std::string_view, std::string_view>> warnings_;
};

Syntax parse_abnf(Reading& reading);
Syntax parse_w3c_ebnf(Reading& reading);
// ISO 14977, and the looser notations of Wirth and of compiler courses.
Syntax parse_iso_ebnf(Reading& reading);
Syntax parse_gbnf(Reading& reading);

}  // namespace cyk::expressions
