// The ways in which a nonterminal can derive itself.
#pragma once

#include "grammar/grammar.h"

namespace cyk {

// Those with A =>+ A.
SymbolSet cyclic_symbols(const Grammar& grammar);
// Those with A =>+ A x, perhaps after nullable symbols have vanished.
SymbolSet left_recursive_symbols(const Grammar& grammar);
// Whether the language has finitely many sentences.
bool is_finite(const Grammar& grammar);

}  // namespace cyk
