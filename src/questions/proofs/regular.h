// What finite automata can prove about grammars.
#pragma once

#include <optional>

#include "questions/proofs/nfa.h"

namespace cyk::questions {

bool is_regular_by_form(const Language& language);

// For two such grammars: the first of the shortest words that just one has, or none if they are equivalent.
std::optional<Word> regular_difference(const Language& one, const Language& other, Effort& effort);

// Whether the grammars are the same equations, written differently; a no proves nothing.
//
// It pairs the starts, and the nonterminals of one name, and treats them as letters. Each pair is then two regular
// expressions, once the other symbols are expanded and recursion at the ends is turned into repetition. Neither step
// changes the least solution, so if all pairs agree the languages are equal. E -> E+E | (E) | n and its usual
// unambiguous form both become A (+ A)*, where A is (E) or n.
bool have_same_expressions(const Language& one, const Language& other, Effort& effort);

// Whether its automaton shows that the nonterminal derives no word, but perhaps the empty one, by two rules or by two
// splits of one rule. This is the test of Brabrand, Giegerich and Møller.
bool has_disjoint_choices(const Expansion& expansion, SymbolId nonterminal, Effort& effort);

}  // namespace cyk::questions
