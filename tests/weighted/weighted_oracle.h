// Weights by brute force, straight from the definitions, on the user's own rules.
#pragma once

#include <optional>
#include <vector>

#include "grammar/tree.h"
#include "support/grammars.h"

namespace cyk::test {

// The total weight of the word, or of the sentences that begin with it, by iterating the equations from zero. None if
// that does not soon settle.
std::optional<double> iterated_weight(const Grammar& grammar, const Word& word, bool as_prefix = false);

// Every tree of the word that weighs at least `least_weight`, by trying every leftmost derivation; in no order. No
// weight may be above 1.
std::vector<Tree> heavy_trees(const Grammar& grammar, const Word& word, double least_weight);

double weight_of(const Grammar& grammar, const Tree& tree);

}  // namespace cyk::test
