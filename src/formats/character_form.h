// What the ABNF and GBNF writers share: both print rules over characters, under names of letters, digits and hyphens.
#pragma once

#include <string>

#include "grammar/grammar.h"

namespace cyk {

// The grammar over code points whose inputs are the sentences of `grammar` as `generate` prints them: with one blank
// between words, or none if every token is a character. Every nonterminal in use has a rule.
Grammar over_characters(const Grammar& grammar);

// Names that differ even without regard to case, and are the grammar's own where they can be. If `start_name` is not
// empty, it is the start's.
IndexVector<SymbolId, std::string> hyphenated_names(const Grammar& grammar, const std::string& start_name);

// Comment lines, each after `mark`, on what the text does not say by itself.
std::string remarks_on(const Grammar& source, char mark);

}  // namespace cyk
