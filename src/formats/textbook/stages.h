// The stages of the textbook reader, in their order, and what they hand on. docs/textbook-notation.md is their manual.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/textbook/page.h"
#include "formats/textbook/rule_start.h"
#include "input/name_trie.h"

namespace cyk::textbook {

using HeadId = Index<struct HeadTag>;

struct Head {
  Text text;  // where it is first a head
  std::string name;
};

struct Token {
  Text text;
  HeadId head;           // none for a terminal
  std::string terminal;  // its name
  bool quoted = false;

  bool is_bare_terminal() const { return !head.valid() && !quoted; }
};

inline bool touch(const Token& left, const Token& right) {
  return left.text.data() + left.text.size() == right.text.data();
}

struct Alternative {
  HeadId head;
  Text text;  // without its weight
  std::optional<double> weight;
  std::vector<Token> tokens;
  bool has_tokens = false;  // already, since it is the empty word or fills in an ellipsis
};

// A head, an arrow, and all that follows up to the next rule.
struct WrittenRule {
  RuleStart start;
  Text body;
};

struct Draft {
  IndexVector<HeadId, Head> heads;
  NameTrie<HeadId> heads_by_text;
  std::vector<Alternative> alternatives;
  bool has_bar = false;
  bool has_short_heads = false;
  bool compact = false;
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
