// Turns named expressions into a grammar of plain rules.
#pragma once

#include "formats/expressions/names.h"

namespace cyk::expressions {

// It has all the rules of `main`, and those of other files that they need. What the start symbol can reach must be
// defined; anything else that is not derives nothing.
Grammar expand(const Syntax& main, const Names& names);

}  // namespace cyk::expressions
