#include "formats/expressions/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace cyk::expressions {

using Kind = Expression::Kind;

std::string Syntax::key_of(std::string_view name) const {
  std::string key(name);
  if (format_ == Format::iso_ebnf) std::erase(key, ' ');
  if (format_ == Format::abnf) {
    for (char& letter : key) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | ' ') : letter;
  }
  return key;
}

ExpressionId Syntax::add(Expression expression) {
  for (const ExpressionId part : expression.parts)
    expression.depth = std::max(expression.depth, expressions_[part].depth + 1);
  if (expression.depth > kDeepestExpression) {
    fail(expression.place, fmt::format("this expression nests more than {} deep", kDeepestExpression));
  }
  return expressions_.add(std::move(expression));
}

namespace {

std::string with_single_blanks(std::string_view text) {
  std::string joined;
  for (const std::string_view word : split_words(text)) (joined += joined.empty() ? "" : " ") += word;
  return joined;
}

// As the Go specification does: `newline = /* the Unicode code point U+000A */ .`
bool describes_in_comment(std::string_view rest) {
  constexpr std::size_t kStartOfComment = 24;
  const std::string start =
      to_lower(printable(rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()), kStartOfComment)));
  const auto mentions = [&](std::string_view word) { return start.find(word) != std::string::npos; };
  return (start.starts_with("/*") || start.starts_with("(*")) && !mentions("empty") && !mentions("nothing") &&
         !mentions("eps") && !mentions("ε");
}

}  // namespace

void Syntax::push_name(std::string_view matched) {
  stack_.push_back(add({Kind::name, matched, with_single_blanks(matched)}));
}

void Syntax::push_quoted(std::string_view matched) {
  constexpr std::array<std::string_view, 4> kEscapesOfC{"\\n", "\\r", "\\t", "\\r\\n"};
  if (format_ != Format::abnf && std::ranges::count(kEscapesOfC, inside(matched)) > 0 && !has_code_points_) {
    warn(matched,
         "EBNF has no escapes, so this backslash is just a backslash; W3C EBNF writes a line feed as #xA, and a tab as "
         "#x9");
  }
  push_literal(matched, std::string(inside(matched)));
}

void Syntax::push_prose(std::string_view matched) {
  stack_.push_back(add({Kind::prose, matched, with_single_blanks(inside(matched))}));
}

void Syntax::push_literal(std::string_view place, std::string text, bool any_case) {
  stack_.push_back(add({.kind = Kind::literal, .place = place, .text = std::move(text), .any_case = any_case}));
}

void Syntax::push_characters(std::string_view place, CharSet chars) {
  stack_.push_back(add({.kind = Kind::characters, .place = place, .chars = std::move(chars)}));
}

void Syntax::collect(Kind kind, std::string_view matched) {
  auto first = stack_.end();
  while (first != stack_.begin() && expressions_[*std::prev(first)].place.data() >= matched.data()) --first;
  if (stack_.end() - first == 1) return;
  const ExpressionId whole = add({kind, matched, {}, {first, stack_.end()}});
  stack_.erase(first, stack_.end());
  stack_.push_back(whole);
}

ExpressionId Syntax::add_repetition(std::string_view place, ExpressionId part, std::uint64_t least,
                                    std::uint64_t most) {
  if (least > most) fail(place, fmt::format("a repetition of at least {} and at most {} matches nothing", least, most));
  return add({.kind = Kind::repetition, .place = place, .parts = {part}, .least = least, .most = most});
}

void Syntax::repeat(std::string_view place, std::uint64_t least, std::uint64_t most) {
  stack_.back() = add_repetition(place, stack_.back(), least, most);
}

void Syntax::apply_postfix(std::string_view matched) {
  repeat(matched, matched.back() == '+' ? 1 : 0, matched.back() == '?' ? 1 : kUnbounded);
}

void Syntax::make_difference(std::string_view matched) {
  const ExpressionId excluded = stack_.back();
  stack_.pop_back();
  Expression& kept = expressions_[stack_.back()];
  const bool excludes_only_empty =
      expressions_[excluded].kind == Kind::sequence && expressions_[excluded].parts.empty();
  // `{x}-` is how ISO EBNF says "one or more".
  if (excludes_only_empty && kept.kind == Kind::repetition && kept.least == 0 && kept.most > 0) {
    kept.least = 1;
  } else {
    stack_.back() = add({Kind::difference, matched.substr(matched.find('-')), {}, {stack_.back(), excluded}});
  }
}

// RFC 9110, section 5.6.1.2, without its ambiguity: a run of commas and blanks is one separator.
void Syntax::make_list(std::string_view place, std::uint64_t least, std::uint64_t most) {
  if (most == 0 || least > most) {
    repeat(place, least, most);
    return;
  }
  const ExpressionId element = stack_.back();
  const auto any_number_of = [&](CharSet chars) {
    return add_repetition(place, add({.kind = Kind::characters, .place = place, .chars = std::move(chars)}), 0,
                          kUnbounded);
  };
  const CharSet blanks = CharSet(' ') | CharSet('\t');
  const ExpressionId separator =
      add({Kind::sequence,
           place,
           {},
           {any_number_of(blanks), add({Kind::literal, place, ","}), any_number_of(blanks | CharSet(','))}});
  const ExpressionId edge = add_repetition(place, separator, 0, 1);
  const ExpressionId rest = add_repetition(place, add({Kind::sequence, place, {}, {separator, element}}),
                                           least == 0 ? 0 : least - 1, most == kUnbounded ? most : most - 1);
  const ExpressionId elements = add({Kind::sequence, place, {}, {element, rest, edge}});
  stack_.back() =
      add({Kind::sequence, place, {}, {edge, least == 0 ? add_repetition(place, elements, 0, 1) : elements}});
}

void Syntax::begin_definition(std::string_view name) { definitions_.push_back({with_single_blanks(name), name}); }

void Syntax::end_definition(std::string_view) {
  definitions_.back().body = stack_.back();
  const Expression& body = expressions_[stack_.back()];
  stack_.pop_back();
  if (body.kind == Kind::sequence && body.parts.empty() &&
      describes_in_comment(reading_->text().substr(reading_->offset_of(body.place)))) {
    warn(definitions_.back().place, "this rule has nothing but a comment, and so matches only the empty word");
  }
}

std::uint64_t Syntax::read_count(std::string_view digits, std::uint64_t if_empty) const {
  if (digits.empty()) return if_empty;
  std::uint64_t count = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc{} || count > kLargestCount) {
    fail(digits, fmt::format("a count can be at most {}", kLargestCount));
  }
  return count;
}

char32_t Syntax::read_code_point(std::string_view digits, int base) const {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error == std::errc::invalid_argument || end != digits.data() + digits.size()) {
    fail(digits, fmt::format("expected a number in base {}", base));
  }
  return error == std::errc{} ? value : std::numeric_limits<std::uint32_t>::max();
}

// Some standards end a range at 7FFFFFFF, as ISO 10646 once did.
CharSet::Range Syntax::make_range(std::string_view place, char32_t first, char32_t last) const {
  if (first > kMaxCodePoint) fail(place, "this is above 10FFFF, the last code point");
  if (first > last) fail(place, "this range ends before it begins");
  return {first, std::min(last, kMaxCodePoint)};
}

void Syntax::fail(std::string_view place, std::string message) const {
  reading_->fail(reading_->offset_of(place), std::move(message));
}

void Syntax::warn(std::string_view place, std::string_view message) {
  const auto same_message = [message](const auto& warning) { return warning.second == message; };
  if (std::ranges::none_of(warnings_, same_message)) warnings_.emplace_back(place, message);
}

void Syntax::report_warnings() const {
  for (const auto& [place, message] : warnings_) reading_->warn(reading_->offset_of(place), std::string(message));
}

}  // namespace cyk::expressions
