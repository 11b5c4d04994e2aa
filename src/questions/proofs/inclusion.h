// Proves that one language lies within another, by deriving each rule of the first grammar in the second.
//
// The type of a word is a set of things in the second grammar that derive it: symbols, and pieces of right sides. Each
// symbol of the first grammar collects types until every word of its own has one of them, at least; the types of a
// rule come from parsing its right side, with a type in place of each symbol. If all the types of the first start
// hold the second, then by induction on trees every sentence of the first is one of the second. This sees through
// renaming, redundant rules, inlining, left factoring and Chomsky normal form.
#pragma once

#include "questions/language/language.h"

namespace cyk::questions {

// A no proves nothing.
bool prove_inclusion(const Language& inner, const Language& outer, Effort& effort);

}  // namespace cyk::questions
