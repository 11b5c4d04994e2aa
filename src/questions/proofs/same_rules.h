// Which rules two grammars have in common, once their nonterminals are paired.
#pragma once

#include <vector>

#include "questions/language/language.h"

namespace cyk::questions {

// Symbols are numbered as they first appear, so renaming keeps their order.
enum class Pairing { by_name, by_order };

// The rules of `one` that `other` lacks.
std::vector<RuleId> rules_missing_from(const Language& other, const Language& one, Pairing pairing);
// Whether the starts are paired, and neither has a rule that the other lacks.
bool have_same_rules(const Language& one, const Language& other, Pairing pairing);

}  // namespace cyk::questions
