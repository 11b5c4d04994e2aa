// Stage 9: warns where a bare terminal is more often a slip, or another notation, than what it seems.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

bool is_bare(const Token& token, Text text) { return token.is_bare_terminal() && token.text == text; }
bool touch(const Token& left, const Token& right) { return left.text.data() + left.text.size() == right.text.data(); }
bool is_name(const Token& token) { return !token.is_bare_terminal() || is_word_character(token.text.front()); }

void warn_of_missing_rules(Page& page, const Draft& draft) {
  std::vector<Text> names;
  std::set<Text> known;
  for (const Alternative& alternative : draft.alternatives) {
    for (const Token& token : alternative.tokens) {
      if (!token.is_bare_terminal()) continue;
      const bool in_angles = token.text.size() > 2 && token.text.front() == '<' && is_letter(token.text[1]);
      if ((in_angles || std::ranges::any_of(token.text, is_upper)) && known.insert(token.text).second) {
        names.push_back(token.text);
      }
    }
  }
  if (names.size() == 1) {
    page.warn(names.front(), "{} has no rule and is read as a terminal; add its rule, or quote it",
              page.show(names.front()));
  } else if (!names.empty()) {
    page.warn(names.front(), "{} have no rules and are read as terminals; add their rules, or quote them",
              page.show_some(names));
  }
}

// `a, b, c`.
bool is_comma_list(const std::vector<Token>& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].head.valid() || is_bare(tokens[i], U",") != (i % 2 == 1)) return false;
  }
  return tokens.size() >= 3 && tokens.size() % 2 == 1;
}

// In `aSb (1)`.
Text final_number_in_brackets(Text text) {
  if (!text.ends_with(')')) return {};
  const std::size_t digits = skip_back_while(text, text.size() - 1, is_decimal_digit);
  const bool found = digits + 1 < text.size() && text.substr(0, digits).ends_with(U" (");
  return found ? text.substr(digits - 1) : Text();
}

// Whether token `i` is `[` or `{`, is a `*`, `+` or `?` that hangs on a symbol, or opens `(X)` beside another symbol.
bool looks_like_ebnf(const std::vector<Token>& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (token.text == U"[" || token.text == U"{") return true;
  const bool touches_next = i + 1 < tokens.size() && touch(token, tokens[i + 1]);
  if (token.text == U"*" || token.text == U"+" || token.text == U"?") {
    const bool is_infix = touches_next && (is_name(tokens[i + 1]) || tokens[i + 1].text == U"(");
    return i > 0 && touch(tokens[i - 1], token) && (is_name(tokens[i - 1]) || tokens[i - 1].text == U")") && !is_infix;
  }
  return token.text == U"(" && tokens.size() > 3 && i + 2 < tokens.size() && touches_next && is_name(tokens[i + 1]) &&
         touch(tokens[i + 1], tokens[i + 2]) && is_bare(tokens[i + 2], U")");
}

void warn_of_terminal(Page& page, const Draft& draft, const Alternative& alternative, std::size_t i) {
  const std::vector<Token>& tokens = alternative.tokens;
  const Text text = tokens[i].text;
  if (text == alternative.text && is_doubtful_alone(text)) {
    page.warn(text, "{} is read as a terminal; write ε if the empty word is meant, or else quote it", page.show(text));
  } else if (text == U"/" && !draft.has_bar) {
    page.warn(text, "'/' is read as a terminal; write '|' between alternatives, or else quote it");
  } else if (text.find_first_of(U"'\"") == 0) {
    page.warn(text, "this quote is not closed, and is read as a terminal");
  } else if (text == U"#" && i > 0 && i + 2 < tokens.size() && !touch(tokens[i - 1], tokens[i]) &&
             !tokens[i + 1].head.valid() && is_letter(tokens[i + 1].text.front())) {
    page.warn(text, "'#' and what follows are read as symbols; a comment after a rule starts with '//'");
  } else if (text == U"\\" && i + 1 < tokens.size() && touch(tokens[i], tokens[i + 1]) && is_name(tokens[i + 1])) {
    page.warn(text, "this backslash is read as a terminal; LaTeX is read only where the arrow is LaTeX too");
  } else if (!draft.compact && looks_like_ebnf(tokens, i)) {
    page.warn(text, "{} is read as a terminal: {}, or else quote it", page.show(text), kEbnfAdvice);
  }
}

void warn_of_alternative(Page& page, const Draft& draft, const Alternative& alternative) {
  const Text text = alternative.text;
  for (std::size_t i = 0; i < alternative.tokens.size(); ++i) {
    if (alternative.tokens[i].is_bare_terminal()) warn_of_terminal(page, draft, alternative, i);
  }
  if (const Text number = final_number_in_brackets(text); !number.empty()) {
    page.warn(number, "{} is read as terminals; a weight needs a point, and a rule's number goes before it",
              page.show(number));
  }
  if (is_comma_list(alternative.tokens)) {
    page.warn(alternative.tokens[1].text,
              "',' is read as a terminal; write '|' between alternatives, or else quote it");
  }
  if (const std::size_t gap = std::min(text.find('\t'), text.find(U"   ")); gap != kNowhere) {
    const Text after = trimmed(text.substr(gap));
    page.warn(after, "{} after a wide gap is read as symbols of the rule; a comment starts with '//'",
              page.show(after));
  }
}

}  // namespace

void warn_of_doubts(Page& page, const Draft& draft) {
  warn_of_missing_rules(page, draft);
  for (const Alternative& alternative : draft.alternatives) warn_of_alternative(page, draft, alternative);
}

}  // namespace cyk::textbook
