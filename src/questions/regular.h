// What finite automata can prove about a grammar.
//
// The automaton of a nonterminal expands each use of a symbol in place. Symbols that use each other get one entry and
// one exit each, so the automaton forgets where to return to. It accepts every word of the nonterminal, and no other
// if each such group recurs only at the left ends of its rules or only at the right ends.
#pragma once

#include <optional>

#include "questions/language.h"

namespace cyk::questions {

// Whether the automaton of its start is exact. So it is for every left-linear, right-linear or recursion-free grammar.
bool is_regular_by_form(const Language& language);

// For two such grammars: the first of the shortest words that just one has, or none if they are equivalent.
std::optional<Word> regular_difference(const Language& one, const Language& other, Effort& effort);

// Whether the automaton shows that the nonterminal derives no word, but perhaps the empty one, by two rules or by two
// splits of one rule. This is the test of Brabrand, Giegerich and Møller.
bool has_disjoint_choices(const Language& language, SymbolId nonterminal, Effort& effort);

}  // namespace cyk::questions
