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

struct UnitReach {
  SymbolId symbol;
  double weight;
};

// For each nonterminal A, every nonterminal B that it derives by rules of one nonterminal alone, with the total weight
// of those derivations, unless that is 0. A reaches itself with a weight of at least 1. They are in the order of ids.
Groups<SymbolId, UnitReach> unit_closure(const Grammar& grammar, Budget& budget);

}  // namespace cyk
