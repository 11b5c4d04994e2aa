// The passes that normal forms are made of, a file each. Every one keeps the language and, in a weighted grammar, the
// total weight of each sentence.
#pragma once

#include "transform/rewriter.h"

namespace cyk {

// START: a new start symbol S0, with the one rule S0 -> S.
Rewritten add_new_start(const Grammar& grammar, Budget& budget);
// Whether the start is nullable and on a right side, so that it could not keep an empty rule.
bool needs_new_start(const Grammar& grammar);

// TERM: in a body of two or more symbols, each terminal a from `first_position` on becomes Ta, with Ta -> a.
Rewritten isolate_terminals(const Grammar& grammar, Budget& budget, std::size_t first_position = 0);

// BIN: A -> B C D becomes A -> B X1 and X1 -> C D, where X1 serves every rule that ends in C D.
Rewritten split_long_rules(const Grammar& grammar, Budget& budget);
// The same, only for the rules on which DEL would be costly.
Rewritten split_very_nullable_rules(const Grammar& grammar, Budget& budget);

// DEL: a copy of each rule for each way to leave out nullable symbols, and no empty rule but the start's.
// `needs_new_start` must be false.
Rewritten remove_empty_rules(const Grammar& grammar, Budget& budget);

// UNIT: each head takes the other rules of the symbols that it reaches by unit rules. If CLEAN follows, the heads
// that only unit rules reach are better left without: on a chain they would have quadratically many. A weighted
// grammar should have no useless rules: a cycle whose sum diverges is an error wherever it is.
enum class UnitHeads { all, reachable };
Rewritten remove_unit_rules(const Grammar& grammar, Budget& budget, UnitHeads heads = UnitHeads::all);
inline bool is_unit_rule(const Grammar& grammar, const Rule& rule) {
  return rule.body.size() == 1 && !grammar.is_terminal(rule.body.front());
}
// For each head, the bodies of its unit rules.
Groups<SymbolId, SymbolId> unit_graph(const Grammar& grammar);

// CLEAN: only the rules that the tree of some sentence uses.
Rewritten remove_useless_rules(const Grammar& grammar, Budget& budget);
// Drops the rules that use a nonterminal with no rules left, which would read as a terminal once printed.
Rewritten remove_dangling_rules(Rewritten rewritten, Budget& budget);

// Turns the left spines of trees around: all of each, or only its part within one set of mutually left-recursive
// symbols. The grammar must have no useless rules.
enum class Spines { whole, recursive };
Rewritten transform_left_corners(const Grammar& grammar, Spines spines, Budget& budget);

// Replaces the nonterminal that a body begins with by each of its own bodies, which must begin with terminals. A
// grammar without useless rules stays so.
Rewritten substitute_first_symbols(const Grammar& grammar, Budget& budget);

// Gives the rules of a head that begin alike one rule for their longest common beginning.
Rewritten factor_prefixes(const Grammar& grammar, Budget& budget);

}  // namespace cyk
