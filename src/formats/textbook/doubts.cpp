// Stage 9: warns where a bare terminal is more often a slip, or another notation, than what it seems.
#include <algorithm>

#include "base/text.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

bool is_bare(const Token& token, Text text) { return token.is_bare_terminal() && token.text == text; }
bool is_name(const Token& token) { return !token.is_bare_terminal() || is_word_character(token.text.front()); }

void warn_of_missing_rules(Page& page, const Draft& draft) {
  std::vector<Text> names;
  IndexVector<TerminalId, bool> known(draft.terminals.size());
  for (const Alternative& alternative : draft.alternatives) {
    for (const Token& token : draft.tokens_of(alternative)) {
      if (!token.is_bare_terminal() || known[token.terminal]) continue;
      known[token.terminal] = true;
      const bool in_angles = token.text.size() > 2 && token.text.front() == '<' && is_letter(token.text[1]);
      if (in_angles || std::ranges::any_of(token.text, is_upper)) names.push_back(token.text);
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

// A Greek or Cyrillic letter that is a symbol, beside the Latin one that looks the same.
void warn_of_twins(Page& page, const Draft& draft) {
  constexpr Text kForeign = U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсух";
  constexpr Text kLatin = U"ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyx";
  const auto warn_of = [&](Text name) {
    const std::size_t at = name.size() == 1 && name.front() >= 0x80 ? kForeign.find(name.front()) : kNowhere;
    if (at == kNowhere) return;
    const Text twin = kLatin.substr(at, 1);
    if (!draft.heads_by_text.find(twin).valid() && !draft.terminals.find(to_utf8(twin)).valid()) return;
    page.warn(name, "this {} is a Greek or Cyrillic letter, and so another symbol than the Latin {}", page.show(name),
              quote(to_utf8(twin)));
  };
  for (const Head& head : draft.heads) warn_of(head.text);
  for (const Token& token : draft.tokens) {
    if (token.is_bare_terminal()) warn_of(token.text);
  }
}

// In `aSb l ab`, or in `aSb, ab` but not `(S, S)`.
bool stands_for_bar(Tokens tokens, std::size_t i) {
  if (i == 0 || i + 1 == tokens.size() || touch(tokens[i], tokens[i + 1])) return false;
  if (tokens[i].text == U",") return !is_one_of(tokens.back().text.back(), U")]}>");
  return (tokens[i].text == U"l" || tokens[i].text == U"j") && !touch(tokens[i - 1], tokens[i]);
}

// `a, b, c`.
bool is_comma_list(Tokens tokens) {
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
bool looks_like_ebnf(Tokens tokens, std::size_t i) {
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

// In `a²` or `a^2`.
bool starts_exponent(const Page& page, Tokens tokens, std::size_t i) {
  const Text text = tokens[i].text;
  if (!touch(tokens[i - 1], tokens[i]) || text.size() > 1) return false;
  if (text == U"^")
    return i + 1 < tokens.size() && touch(tokens[i], tokens[i + 1]) && is_decimal_digit(tokens[i + 1].text.front());
  return is_word_character(text.front()) && is_one_of(decode(page.as_written(text)).code_point, U"²³⁴⁵⁶⁷⁸⁹ⁿ");
}

// `empty string`, also in brackets.
bool describes_empty_word(Text text) {
  if (text.size() > 2 && is_one_of(text.front(), U"(<[")) text = between(text, 1, text.size() - 1);
  if (text.starts_with(U"the ")) text.remove_prefix(Text(U"the ").size());
  return text == U"empty string" || text == U"empty word" || text == U"null string";
}

// The `+` of `aS + ε`, the `or` of `aS or ε`, or the start of the remark in `ε -- done`.
Text mark_beside_empty_word(Text text) {
  if (text.size() < 3) return {};
  if (text.front() == kEpsilon) {
    const Text rest = trimmed(text.substr(1));
    return is_one_of(rest.front(), U"+,;∪-%#([") ? rest.substr(0, 1) : Text();
  }
  if (text.back() != kEpsilon) return {};
  const Text rest = trimmed(text.substr(0, text.size() - 1));
  if (rest.ends_with(U" or")) return rest.substr(rest.size() - 2);
  const bool looks_like_bar = is_one_of(rest.back(), U"+,;∪∨!\\") || rest.ends_with(U" l");
  return looks_like_bar ? rest.substr(rest.size() - 1) : Text();
}

// A last word such as `70%`, `1/2`, `[0,7]`, `{0.5}` or `[p=0.5]`.
Text foreign_weight(Text text) {
  const std::size_t begin = skip_back_while(text, text.size(), [](char32_t character) { return !is_blank(character); });
  const Text word = text.substr(begin);
  const std::size_t number = skip_while(word, 0, [](char32_t character) { return is_one_of(character, U"([{<pP="); });
  const std::size_t mark = skip_while(word, number, is_decimal_digit);
  if (begin == 0 || mark == number || !is_one_of(character_at(word, mark), U"%/,.")) return {};
  const std::size_t end = skip_while(word, mark + 1, is_decimal_digit);
  return (end > mark + 1) != (word[mark] == '%') && word.find_first_not_of(U")]}>", end) == kNowhere ? word : Text();
}

void warn_of_weights(Page& page, const Draft& draft) {
  const Text first = draft.alternatives.front().text;
  const auto all_end = [&](auto ends) { return std::ranges::all_of(draft.alternatives, ends, &Alternative::text); };
  if (draft.alternatives.front().weight) {
    if (!all_end([](Text text) { return text.ends_with(','); })) return;
    page.warn(first.substr(first.size() - 1),
              "the ',' before each weight is read as a terminal; take it out, or else quote it");
  } else if (all_end([](Text text) { return !foreign_weight(text).empty(); })) {
    page.warn(foreign_weight(first), "{} is read as terminals; write a weight as [0.5] or [1/2]",
              page.show(foreign_weight(first)));
  }
}

// `R -> R|R | RR`.
void warn_of_bar_as_operator(Page& page, const Draft& draft) {
  const auto is_own_head = [&](const Alternative& alternative) {
    return alternative.token_count == 1 && draft.tokens_of(alternative).front().head == alternative.head;
  };
  const auto first =
      std::ranges::adjacent_find(draft.alternatives, [&](const Alternative& left, const Alternative& right) {
        return left.head == right.head && is_own_head(left) && is_own_head(right);
      });
  if (first == draft.alternatives.end()) return;
  page.warn(first->text, "{} is an alternative of itself twice; if the '|' between is a terminal, quote it",
            page.show(first->text));
}

void warn_of_missing_bar(Page& page, Text mark) {
  page.warn(mark, "{} is read as a terminal; write '|' between alternatives, or else quote it", page.show(mark));
}

void warn_of_terminal(Page& page, const Draft& draft, Tokens tokens, std::size_t i) {
  const Text text = tokens[i].text;
  if (!draft.has_bar && (text == U"/" || (draft.compact && stands_for_bar(tokens, i)))) {
    warn_of_missing_bar(page, text);
  } else if (text.find_first_of(U"'\"") == 0) {
    page.warn(text, "this quote is not closed, and is read as a terminal");
  } else if (is_one_of(text.front(), U"`«")) {
    page.warn(text, R"(this {} is read as a terminal; the quotation marks are ' and ")", page.show(text.substr(0, 1)));
  } else if (i > 0 && is_word_character(tokens[i - 1].text.back()) && tokens[i - 1].is_bare_terminal() &&
             starts_exponent(page, tokens, i)) {
    page.warn(text, "this is read as a terminal, not as a power; write the repeated symbols out");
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
  const Tokens tokens = draft.tokens_of(alternative);
  page.poll(1 + tokens.size());
  const bool all_bare = !tokens.empty() && std::ranges::all_of(tokens, &Token::is_bare_terminal);
  if (all_bare && (is_doubtful_alone(text) || describes_empty_word(text))) {
    page.warn(text, "{} is read as {}; write ε if the empty word is meant, or else quote it", page.show(text),
              tokens.size() == 1 ? "a terminal" : "terminals");
  }
  if (const Text mark = tokens.empty() ? Text() : mark_beside_empty_word(text); !mark.empty()) {
    page.warn(mark,
              "{} beside ε is read as part of the same alternative; write '|' between alternatives, and '//' before a "
              "comment",
              page.show(mark));
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_bare_terminal()) warn_of_terminal(page, draft, tokens, i);
  }
  if (const Text number = final_number_in_brackets(text); !number.empty()) {
    page.warn(number, "{} is read as terminals; a weight needs a point, and a rule's number goes before it",
              page.show(number));
  }
  if (is_comma_list(tokens)) warn_of_missing_bar(page, tokens[1].text);
  if (const std::size_t gap = std::min(text.find('\t'), text.find(U"   ")); gap != kNowhere) {
    const Text after = trimmed(text.substr(gap));
    page.warn(after, "{} after a wide gap is read as symbols of the rule; a comment starts with '//'",
              page.show(after));
  }
}

}  // namespace

void warn_of_doubts(Page& page, const Draft& draft) {
  warn_of_twins(page, draft);
  warn_of_missing_rules(page, draft);
  warn_of_weights(page, draft);
  warn_of_bar_as_operator(page, draft);
  for (const Alternative& alternative : draft.alternatives) warn_of_alternative(page, draft, alternative);
}

}  // namespace cyk::textbook
