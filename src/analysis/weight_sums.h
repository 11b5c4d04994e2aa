// Exact sums over the infinitely many derivations that cycles and empty rules give a weighted grammar.
//
// Each of these throws an Error that names the symbol if the sum of a useful symbol diverges. Where the sum of a
// useless one diverges, it is given as 0.
#pragma once

#include "base/budget.h"
#include "grammar/grammar.h"

namespace cyk {

using SymbolWeights = IndexVector<SymbolId, double>;

// For each symbol, the total weight of its derivations of the empty word.
SymbolWeights empty_word_weights(const Grammar& grammar, Budget& budget);

// For each symbol, the total weight of its derivations of any word. It is 1 for a terminal, and for every nonterminal
// of a consistent grammar.
SymbolWeights total_weights(const Grammar& grammar, Budget& budget);

}  // namespace cyk
