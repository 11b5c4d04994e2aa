// The stages of the textbook reader, in their order, and what they hand on. docs/textbook-notation.md is their manual.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/textbook/page.h"
#include "formats/textbook/rule_start.h"
#include "input/name_trie.h"

namespace cyk::textbook {

using HeadId = Index<struct HeadTag>;
using TerminalId = Index<struct TerminalTag>;

struct Head {
  Text text;  // where it is first a head
  std::string name;
};

struct Token {
  Text text;
  HeadId head;  // it has one of these two
  TerminalId terminal;
  bool quoted = false;

  bool is_bare_terminal() const { return !head.valid() && !quoted; }
};

using Tokens = std::span<const Token>;

inline bool touch(const Token& left, const Token& right) {
  return left.text.data() + left.text.size() == right.text.data();
}

struct Alternative {
  HeadId head;
  Text text;  // without its weight
  std::optional<double> weight;
  std::uint32_t first_token = 0;
  std::uint32_t token_count = 0;
  bool has_tokens = false;  // already, since it is the empty word or fills in an ellipsis
};

// A head, an arrow, and all that follows up to the next rule.
struct WrittenRule {
  RuleStart start;
  Text body;
};

struct Draft {
  IndexVector<HeadId, Head> heads;
  StringTable<HeadId, char32_t> heads_by_text;
  NameTrie<HeadId> head_prefixes;
  StringTable<TerminalId> terminals;
  std::vector<Alternative> alternatives;
  std::vector<Token> tokens;
  bool has_bar = false;
  bool has_short_heads = false;
  bool compact = false;

  Tokens tokens_of(const Alternative& alternative) const {
    return Tokens(tokens).subspan(alternative.first_token, alternative.token_count);
  }
  // Gives the alternative the tokens from `first` to the last.
  void claim_tokens(Alternative& alternative, std::size_t first) const {
    alternative.first_token = static_cast<std::uint32_t>(first);
    alternative.token_count = static_cast<std::uint32_t>(tokens.size() - first);
  }
};

// The text without comments and LaTeX, in plain characters.
Page clean(Reading& reading);
// Where the first rule starts, and so which arrow the grammar uses.
RuleStart find_first_rule(const Page& page);
// Without the title and the punctuation.
std::vector<WrittenRule> find_rules(Page& page, const RuleStart& first);
// The heads, and the text and weight of each alternative.
Draft split_alternatives(Page& page, const std::vector<WrittenRule>& rules);
void fill_ellipses(Page& page, Draft& draft);
void find_empty_words(Page& page, Draft& draft);
// Decides between compact and spaced, and makes the tokens.
void cut_symbols(Page& page, Draft& draft);
// Of the refusals, those that no stage meets on its own way.
void refuse_bars_in_brackets(const Page& page, const std::vector<WrittenRule>& rules);
void refuse_other_notations(const Page& page, const Draft& draft);
void warn_of_doubts(Page& page, const Draft& draft);

// One letter, then perhaps a small letter, then any digits, primes and subscripts.
bool is_short_name(Text name);
// Whether a whole alternative may stand for the empty word.
bool may_mean_empty_word(Text text);
// Whether a whole alternative that is a terminal is often a stand-in for ε.
bool is_doubtful_alone(Text text);

// What the EBNF refusals and warnings advise.
constexpr std::string_view kEbnfAdvice = "read EBNF with --from ebnf --tokens words";

}  // namespace cyk::textbook
