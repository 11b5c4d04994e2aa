// The pushdown automaton of a grammar in Greibach normal form. It has one state and accepts by empty stack: the rule
// A -> a B C is the move that reads a, pops A and pushes B C, so a run is a leftmost derivation.
#pragma once

#include <vector>

#include "base/budget.h"
#include "base/json.h"
#include "document/document.h"
#include "grammar/tree.h"
#include "input/input.h"

namespace cyk {

struct Configuration {
  Position read = 0;            // tokens so far
  std::vector<SymbolId> stack;  // the top first
  RuleId next_move;             // none at the end
};

// From the start to the empty stack. It may be quadratic in the input's length.
std::vector<Configuration> accepting_run(const Grammar& gnf, const Tree& tree, Budget& budget);

Document show_automaton(const Grammar& gnf);
Document show_run(const Grammar& gnf, const Input& input, const std::vector<Configuration>& run);

// One JSON value each. docs/normal-forms.md describes them.
void write_automaton(const Grammar& gnf, JsonWriter& json);
void write_run(const Grammar& gnf, const std::vector<Configuration>& run, JsonWriter& json);

}  // namespace cyk
