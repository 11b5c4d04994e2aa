#include "grammar/grammar.h"

namespace cyk {

Grammar Grammar::with_weights(std::span<const double> weights) const {
  Grammar result = *this;
  result.traits_.weighted = true;
  for (const RuleId id : rules()) result.rules_[id].weight = weights[id.value];
  return result;
}

}  // namespace cyk
