// A writer for each format that is written, and what they share. `write_grammar` picks among them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text_sink.h"
#include "grammar/grammar.h"

namespace cyk {

// These take what `adapted_to` gives.
void write_textbook(const Grammar& grammar, TextSink& out);
void write_nltk(const Grammar& grammar, TextSink& out);
void write_abnf(const Grammar& source, TextSink& out);
void write_gbnf(const Grammar& source, TextSink& out);
void write_jflap(const Grammar& grammar, TextSink& out);

// The grammar as a format whose terminals are words can express it, or nothing if it needs no change. Each set of
// characters becomes a nonterminal that lists them; it throws if a set is large or has white space.
std::optional<Grammar> adapted_to(Format format, const Grammar& grammar);

// The start, the other heads in the order of their first rules, and then the nonterminals that are used and have none.
std::vector<SymbolId> nonterminals_in_order(const Grammar& grammar);
// For a format in which a name without rules is no nonterminal: each such `A` gets `A -> A A`, which derives nothing.
Grammar with_rules_for_all(Grammar grammar);
// The shortest decimal that reads back as `weight`, with a point and without an exponent.
std::string write_weight(double weight);

}  // namespace cyk
