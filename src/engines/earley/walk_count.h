// The number of trees of an accepted input, in one pass backwards along the path of the automaton.
//
// A tree is a walk from the last token to the first, with a stack of the items whose right child it is in. Contexts
// stand for positions, so every way leads on to a whole tree, and it is enough to count the walks. They are taken all
// at once, on a graph of stacks with a count on each edge. A factor that they all share is set aside, so where
// ambiguity is local the numbers stay small however long the input is.
//
// A dense node is handed over, and the walks that reach it wait at its start.
//
// It is linear where ambiguity is local, and at worst cubic.
#pragma once

#include "engines/earley/automaton.h"
#include "semiring/count.h"

namespace cyk::earley {

// The automaton has parsed and accepted at least one token.
Count count_walks(Automaton& automaton, Budget& budget, const Impatience& gives_up);

}  // namespace cyk::earley
