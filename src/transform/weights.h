// Keeping the weights of each head summing to 1.
#pragma once

#include "base/budget.h"
#include "grammar/grammar.h"

namespace cyk {

// Whether it has weights, and those of each head sum to 1 but for rounding.
bool is_normalized(const Grammar& grammar);

// Divides each weight by its head's total, which changes the weights of sentences. Rules without weights get equal
// shares. Throws if a head's total is 0.
Grammar normalize(const Grammar& grammar);

// To 15 digits, so that 0.4 × 0.4 prints as 0.16.
Grammar with_rounded_weights(Grammar grammar, Budget& budget);

// For `converted`, which gives each sentence the weight that `source` does. If the source is normalized and its
// sentences' weights sum to 1, this moves weight between rules until `converted` is normalized too, and changes no
// sentence's weight.
Grammar restore_normalization(const Grammar& source, Grammar converted, Budget& budget);

}  // namespace cyk
