// Which rules keep a grammar from being in CNF, in the words of its author.
#pragma once

#include <vector>

#include "document/styled_text.h"
#include "grammar/grammar.h"

namespace cyk {

bool has_hidden_symbol(const Grammar& grammar, RuleId rule);
// With "(…)" for each hidden symbol.
Text show_written_rule(const Grammar& grammar, RuleId rule);
// The rules as written that keep the grammar from being in CNF; of a head in EBNF, its own and not its groups'.
std::vector<RuleId> rules_outside_cnf(const Grammar& grammar);
// Names them and offers --cnf, to follow "the grammar "; empty if there are none.
Text cnf_advice(const Grammar& grammar);

}  // namespace cyk
