// Stage 8: refuses EBNF, regular expressions, ranges and ellipses, which would otherwise pass for terminals.
#include <algorithm>

#include "base/text.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

constexpr Text kOpeningBrackets = U"([{";
constexpr Text kClosingBrackets = U")]}";

struct OpenBracket {
  std::size_t kind;
  bool touches_bar;
  std::size_t inner_bar = kNowhere;  // the first that does not touch it
};

void refuse_bar_in_brackets(const Page& page, Text body) {
  page.poll(body.size());
  if (!is_one_of('|', body)) return;
  std::vector<OpenBracket> open;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (const std::size_t kind = kOpeningBrackets.find(body[at]); kind != kNowhere) {
      open.push_back({kind, character_at(body, skip_while(body, at + 1, is_blank_or_break)) == '|'});
    }
    if (open.empty()) continue;
    OpenBracket& bracket = open.back();
    if (body[at] != '|' && body[at] != kClosingBrackets[bracket.kind]) continue;
    const std::size_t before = skip_back_while(body, at, is_blank_or_break) - 1;
    if (body[at] == '|') {
      const bool is_double = body[at - 1] == '|' || character_at(body, at + 1) == '|';
      if (!is_double && body[before] != kOpeningBrackets[bracket.kind])
        bracket.inner_bar = std::min(bracket.inner_bar, at);
      continue;
    }
    // In `( | a | b | )` the brackets are alternatives themselves.
    const bool are_alternatives = bracket.touches_bar && body[before] == '|';
    if (bracket.inner_bar < before && !are_alternatives) {
      page.fail(body.substr(bracket.inner_bar), "a '|' inside brackets: {}, or quote whichever are terminals",
                kEbnfAdvice);
    }
    open.pop_back();
  }
}

void refuse_bare_operators(const Page& page, const Draft& draft) {
  const Token* first_operator = nullptr;
  bool quotes_punctuation = false;
  for (const Alternative& alternative : draft.alternatives) {
    for (const Token& token : draft.tokens_of(alternative)) {
      if (token.head.valid()) continue;
      const bool is_word = std::ranges::any_of(to_code_points(draft.terminals[token.terminal]), is_letter_or_digit);
      if (token.quoted) {
        quotes_punctuation = quotes_punctuation || !is_word;
      } else if (is_word) {
        return;
      } else if (first_operator == nullptr && token.text.find_first_not_of(U"()[]{}*+?") == kNowhere) {
        first_operator = &token;
      }
    }
  }
  if (first_operator == nullptr || !quotes_punctuation) return;
  page.fail(first_operator->text, "{} is bare where other terminals are quoted: {}, or quote it too",
            page.show(first_operator->text), kEbnfAdvice);
}

// The end of `a-z`, `0..9` or `"a"-"z"` at `at`, or nowhere. `x-y` and `E-T` are more likely differences.
std::size_t range_end(const Page& page, const Draft& draft, Text text, std::size_t at, bool bracketed) {
  const std::size_t dash = text.substr(std::min(at + 1, text.size())).starts_with(U"..") ? 2 : 1;
  if (at + dash + 1 >= text.size() || (dash == 1 && text[at + 1] != '-')) return kNowhere;
  const auto end_point = [&](std::size_t i) {
    if (!is_quotation(text[i])) return text[i];
    const std::string_view quotation = page.quotation(text[i]);
    return quotation.size() == 1 ? static_cast<char32_t>(quotation.front()) : U' ';
  };
  const auto is_head = [&](std::size_t i) { return draft.heads_by_text.find(text.substr(i, 1)).valid(); };
  const char32_t first = end_point(at);
  const char32_t last = end_point(at + dash + 1);
  const bool one_series = (is_decimal_digit(first) && is_decimal_digit(last)) || (is_lower(first) && is_lower(last)) ||
                          (is_upper(first) && is_upper(last));
  const char32_t least_gap = bracketed || dash == 2 ? 1 : 2;
  return one_series && last >= first + least_gap && !(is_head(at) && is_head(at + dash + 1)) ? at + dash + 2 : kNowhere;
}

void refuse_ranges(const Page& page, const Draft& draft, Text text) {
  const auto ranges_end = [&](std::size_t at, bool bracketed) {
    for (std::size_t end = 0; (end = range_end(page, draft, text, at, bracketed)) != kNowhere;) at = end;
    return at;
  };
  const auto refuse = [&](Text range) {
    page.fail(range, "{} looks like a range; write one as in 0 | ... | 9, or put blanks between three symbols",
              page.show(range));
  };
  if (!text.empty() && ranges_end(0, false) == text.size() && !draft.heads_by_text.find(text).valid()) refuse(text);
  for (std::size_t open = 0; (open = text.find('[', open)) != kNowhere; ++open) {
    std::size_t end = ranges_end(open + 1, true);
    if (end > open + 1 && character_at(text, end) == '_') ++end;
    if (end > open + 1 && character_at(text, end) == ']') refuse(between(text, open, end + 1));
  }
}

}  // namespace

void refuse_bars_in_brackets(const Page& page, const std::vector<WrittenRule>& rules) {
  for (const WrittenRule& rule : rules) refuse_bar_in_brackets(page, rule.body);
}

void refuse_other_notations(const Page& page, const Draft& draft) {
  for (const Alternative& alternative : draft.alternatives) {
    page.poll();
    if (alternative.has_tokens) continue;
    const Text text = alternative.text;
    if (const std::size_t dots = text.find(U"..."); dots != kNowhere) {
      page.fail(text.substr(dots),
                "'...' is filled in only between two alternatives, as in 0 | ... | 9; write the rest out, or quote it");
    }
    refuse_ranges(page, draft, text);
  }
  refuse_bare_operators(page, draft);
}

}  // namespace cyk::textbook
