#include "transform/weights.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/weight_sums.h"
#include "base/error.h"
#include "base/text.h"

namespace cyk {
namespace {

// Admits thirds written as 0.333.
constexpr double kRoundingOfWeights = 0.005;

double head_total(const Grammar& grammar, SymbolId head) {
  double total = 0;
  for (const RuleId id : grammar.rules_of(head)) total += grammar.rule(id).weight;
  return total;
}

bool sums_to_one(const Grammar& grammar, double tolerance) {
  for (const SymbolId head : grammar.symbols()) {
    if (!grammar.rules_of(head).empty() && std::abs(head_total(grammar, head) - 1) > tolerance) return false;
  }
  return true;
}

}  // namespace

bool is_normalized(const Grammar& grammar) {
  return grammar.traits().weighted && sums_to_one(grammar, kRoundingOfWeights);
}

Grammar normalize(const Grammar& grammar) {
  std::vector<double> weights(grammar.rule_count());
  for (const SymbolId head : grammar.symbols()) {
    const double total = head_total(grammar, head);
    for (const RuleId id : grammar.rules_of(head)) {
      if (total == 0) throw Error(Fault::grammar, "every weight of " + quote(grammar.name(head)) + " is 0");
      weights[id.value] = grammar.rule(id).weight / total;
    }
  }
  return grammar.with_weights(weights);
}

Grammar with_rounded_weights(Grammar grammar) {
  if (!grammar.traits().weighted) return grammar;
  std::vector<double> weights;
  for (const RuleId id : grammar.rules()) {
    const double weight = grammar.rule(id).weight;
    weights.push_back(parse_number(fmt::format("{:.14e}", weight)).value_or(weight));
  }
  return grammar.with_weights(weights);
}

// Dividing each symbol's derivations by their total weight leaves a sentence's alone if the start's factor is 1.
Grammar restore_normalization(const Grammar& source, Grammar converted, Budget& budget) {
  constexpr double kExact = 1e-9;
  if (!source.traits().weighted || !sums_to_one(source, kExact) || sums_to_one(converted, kExact)) return converted;
  SymbolWeights totals = total_weights(converted, budget);
  if (std::abs(totals[converted.start()] - 1) > std::sqrt(kExact)) return converted;
  totals[converted.start()] = 1;
  const auto factor = [&](SymbolId symbol) { return totals[symbol] > 0 ? totals[symbol] : 1; };

  std::vector<double> weights(converted.rule_count());
  for (const RuleId id : converted.rules()) {
    const Rule rule = converted.rule(id);
    weights[id.value] = rule.weight / factor(rule.head);
    for (const SymbolId symbol : rule.body) weights[id.value] *= factor(symbol);
  }
  return converted.with_weights(weights);
}

}  // namespace cyk
