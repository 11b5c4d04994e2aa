// What each symbol can derive, and whether it is of any use. All in time linear in the grammar's size.
#pragma once

#include "grammar/grammar.h"

namespace cyk {

// Those that derive the empty word.
SymbolSet nullable_symbols(const Grammar& grammar);
// Those that derive some word; terminals do, unless they match nothing.
SymbolSet productive_symbols(const Grammar& grammar);
// Those that occur in some form derived from the start.
SymbolSet reachable_symbols(const Grammar& grammar);
// Those that occur in the tree of some sentence.
SymbolSet useful_symbols(const Grammar& grammar);

// Whether `symbols` has the whole right side.
bool body_within(const Rule& rule, const SymbolSet& symbols);

}  // namespace cyk
