// A writer for each format that is written, and what they share. `write_grammar` picks among them.
#pragma once

#include <string>
#include <vector>

#include "grammar/grammar.h"

namespace cyk {

std::string write_textbook(const Grammar& source);
std::string write_nltk(const Grammar& source);
std::string write_abnf(const Grammar& source);
std::string write_gbnf(const Grammar& source);
std::string write_jflap(const Grammar& source);

// The start, the other heads in the order of their first rules, and then the nonterminals that are used and have none.
std::vector<SymbolId> nonterminals_in_order(const Grammar& grammar);
// For a format in which a name without rules is no nonterminal: each such `A` gets `A -> A A`, which derives nothing.
Grammar with_rules_for_all(const Grammar& grammar);
// For a format whose terminals are words: each set of characters becomes a nonterminal that lists them. Throws if a set
// is large or has white space.
Grammar with_sets_listed(const Grammar& grammar, Format format);
// The shortest decimal that reads back as `weight`, with a point and without an exponent.
std::string write_weight(double weight);

}  // namespace cyk
