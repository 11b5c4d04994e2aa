// The forms other than Chomsky's. Each keeps the language, the empty word included, and the total weight of each
// sentence, and has no useless rule. A consistent weighted grammar stays normalized.
#pragma once

#include "base/budget.h"
#include "grammar/grammar.h"

namespace cyk {

Grammar to_clean_form(const Grammar& grammar, Budget& budget);

// No A derives A x. Only the left-recursive symbols change, unless empty or unit rules hide some of the recursion.
// Polynomial in size.
Grammar without_left_recursion(const Grammar& grammar, Budget& budget);

// No two rules of a head begin with the same symbol. Linear in size.
Grammar left_factored(const Grammar& grammar, Budget& budget);

// Greibach normal form: every rule is A -> a B C ..., but for S -> ε where the start S is on no right side.
// Polynomial in size, where the usual repeated substitution is exponential.
Grammar to_gnf(const Grammar& grammar, Budget& budget);

}  // namespace cyk
