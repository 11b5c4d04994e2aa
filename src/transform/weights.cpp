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

// For a converted grammar, which may be hundreds of times its source, its new weights, and the copy that has them.
Reservation room_to_reweigh(const Grammar& grammar, Budget& budget) {
  constexpr std::uint64_t kBytesPerStoredRule = 32;
  const std::uint64_t rules = grammar.rule_count();
  const std::uint64_t bytes = rules * kBytesPerStoredRule + std::uint64_t{grammar.size()} * sizeof(SymbolId);
  return {budget, 2 * bytes + rules * sizeof(double), "converting the grammar"};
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

Grammar with_rounded_weights(Grammar grammar, Budget& budget) {
  if (!grammar.traits().weighted) return grammar;
  const Reservation memory = room_to_reweigh(grammar, budget);
  std::vector<double> weights(grammar.rule_count());
  for (const RuleId id : grammar.rules()) {
    budget.poll();
    const double weight = grammar.rule(id).weight;
    weights[id.value] = parse_number(fmt::format("{:.14e}", weight)).value_or(weight);
  }
  return grammar.with_weights(weights);
}

// Dividing each symbol's derivations by their total weight leaves a sentence's alone if the start's factor is 1.
Grammar restore_normalization(const Grammar& source, Grammar converted, Budget& budget) {
  constexpr double kExact = 1e-9;
  if (!source.traits().weighted || !sums_to_one(source, kExact) || sums_to_one(converted, kExact)) return converted;
  const Reservation memory = room_to_reweigh(converted, budget);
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
