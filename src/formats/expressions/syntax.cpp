#include "formats/expressions/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace cyk::expressions {

using Kind = Expression::Kind;

namespace {

bool may_have_blanks(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return static_cast<signed char>(byte) <= ' '; });
}

std::string join_words(std::string_view text, std::string_view separator) {
  if (!may_have_blanks(text)) return std::string(text);
  std::string joined;
  for (const std::string_view word : split_words(text)) (joined += joined.empty() ? "" : separator) += word;
  return joined;
}

// What two spellings of one name have in common.
std::string key_of(std::string_view name, Format format) {
  if (format == Format::iso_ebnf) return join_words(name, "");
  std::string key(name);
  if (format == Format::abnf) {
    for (char& letter : key) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | ' ') : letter;
  }
  return key;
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

std::string Definition::name() const { return join_words(place, " "); }

std::span<const ExpressionId> Syntax::parts(const Expression& expression) const {
  switch (expression.kind) {
    case Kind::sequence:
    case Kind::choice:
    case Kind::difference:
      return std::span(parts_).subspan(expression.first, expression.size);
    case Kind::repetition:
      return {&bounds(expression).part, 1};
    default:
      return {};
  }
}

KeyId Syntax::find_key(std::string_view name) const { return keys_.find(key_of(name, format_)); }

std::string Syntax::name(KeyId key) const { return join_words(spellings_[key], " "); }

KeyId Syntax::intern_key(std::string_view name, std::string_view spelling) {
  const KeyId key = keys_.intern(key_of(name, format_));
  if (key.value == spellings_.size()) spellings_.push_back(spelling);
  return key;
}

ExpressionId Syntax::add(Kind kind, std::string_view place, std::size_t first, std::size_t size) {
  reading_->poll();
  Expression expression{.kind = kind,
                        .offset = static_cast<std::uint32_t>(reading_->offset_of(place)),
                        .first = static_cast<std::uint32_t>(first),
                        .size = static_cast<std::uint32_t>(size)};
  for (const ExpressionId part : parts(expression)) {
    expression.depth = std::max(expression.depth, static_cast<std::uint16_t>(expressions_[part].depth + 1));
  }
  if (expression.depth > kDeepestExpression) {
    fail(place, fmt::format("this expression nests more than {} deep", kDeepestExpression));
  }
  return expressions_.add(expression);
}

ExpressionId Syntax::add_text(Kind kind, std::string_view place, std::string_view text) {
  texts_ += text;
  return add(kind, place, texts_.size() - text.size(), text.size());
}

ExpressionId Syntax::add_characters(std::string_view place, CharSet chars) {
  char_sets_.push_back(std::move(chars));
  return add(Kind::characters, place, char_sets_.size() - 1);
}

ExpressionId Syntax::add_compound(Kind kind, std::string_view place, std::span<const ExpressionId> parts) {
  parts_.insert(parts_.end(), parts.begin(), parts.end());
  return add(kind, place, parts_.size() - parts.size(), parts.size());
}

ExpressionId Syntax::add_repetition(std::string_view place, ExpressionId part, std::uint64_t least,
                                    std::uint64_t most) {
  if (least > most) fail(place, fmt::format("a repetition of at least {} and at most {} matches nothing", least, most));
  repetitions_.push_back({part, least, most});
  return add(Kind::repetition, place, repetitions_.size() - 1);
}

ExpressionId Syntax::pop() {
  const ExpressionId last = stack_.back();
  stack_.pop_back();
  return last;
}

void Syntax::push_reference(std::string_view place, KeyId key) { push(add(Kind::name, place, key.value)); }

void Syntax::push_quoted(std::string_view matched) {
  constexpr std::array<std::string_view, 4> kEscapesOfC{"\\n", "\\r", "\\t", "\\r\\n"};
  if (format_ != Format::abnf && std::ranges::count(kEscapesOfC, inside(matched)) > 0 && !has_code_points_) {
    warn(matched,
         "EBNF has no escapes, so this backslash is just a backslash; W3C EBNF writes a line feed as #xA, and a tab as "
         "#x9");
  }
  push_literal(matched, inside(matched));
}

void Syntax::push_prose(std::string_view matched) {
  has_prose_ = true;
  push(add_text(Kind::prose, matched, join_words(matched, " ")));
}

void Syntax::push_literal(std::string_view place, std::string_view text, bool any_case) {
  push(add_text(Kind::literal, place, text));
  expressions_.back().any_case = any_case;
}

void Syntax::push_characters(std::string_view place, CharSet chars) { push(add_characters(place, std::move(chars))); }

void Syntax::push_range(std::string_view place, char32_t first, char32_t last) {
  const CharSet::Range range = make_range(place, first, last);
  push_characters(place, CharSet(range.first, range.last));
}

void Syntax::collect(Kind kind, std::string_view matched) {
  const std::size_t begin = reading_->offset_of(matched);
  std::size_t first = stack_.size();
  while (first > 0 && expressions_[stack_[first - 1]].offset >= begin) --first;
  if (stack_.size() - first == 1) return;
  const ExpressionId whole = add_compound(kind, matched, std::span(stack_).subspan(first));
  stack_.resize(first);
  push(whole);
}

void Syntax::repeat(std::string_view place, std::uint64_t least, std::uint64_t most) {
  push(add_repetition(place, pop(), least, most));
}

void Syntax::apply_postfix(std::string_view matched) {
  repeat(matched, matched.back() == '+' ? 1 : 0, matched.back() == '?' ? 1 : kUnbounded);
}

void Syntax::make_difference(std::string_view matched) {
  const ExpressionId excluded = pop();
  const Expression& kept = expressions_[stack_.back()];
  const bool excludes_only_empty = expressions_[excluded].kind == Kind::sequence && expressions_[excluded].size == 0;
  // `{x}-` is how ISO EBNF says "one or more". It stays a difference, since `x` may be empty.
  if (excludes_only_empty && kept.kind == Kind::repetition && bounds(kept).least == 0 && bounds(kept).most > 0) {
    repetitions_[kept.first].least = 1;
  }
  push(add_compound(Kind::difference, matched.substr(matched.find('-')), std::array{pop(), excluded}));
}

// RFC 9110, section 5.6.1.2, without its ambiguity: a run of commas and blanks is one separator.
void Syntax::make_list(std::string_view place, std::uint64_t least, std::uint64_t most) {
  if (most == 0 || least > most) {
    repeat(place, least, most);
    return;
  }
  const ExpressionId element = pop();
  const auto any_number_of = [&](CharSet chars) {
    return add_repetition(place, add_characters(place, std::move(chars)), 0, kUnbounded);
  };
  const CharSet blanks = CharSet(' ') | CharSet('\t');
  const ExpressionId separator = add_sequence(
      place, {any_number_of(blanks), add_text(Kind::literal, place, ","), any_number_of(blanks | CharSet(','))});
  const ExpressionId edge = add_repetition(place, separator, 0, 1);
  const ExpressionId rest = add_repetition(place, add_sequence(place, {separator, element}), least == 0 ? 0 : least - 1,
                                           most == kUnbounded ? most : most - 1);
  const ExpressionId elements = add_sequence(place, {element, rest, edge});
  push(add_sequence(place, {edge, least == 0 ? add_repetition(place, elements, 0, 1) : elements}));
}

void Syntax::end_definition(std::string_view) {
  definitions_.back().body = pop();
  const Expression& body = expressions_[definitions_.back().body];
  if (body.kind == Kind::sequence && body.size == 0 && describes_in_comment(reading_->text().substr(body.offset))) {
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
