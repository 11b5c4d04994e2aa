#include "analysis/weight_sums.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/symbol_facts.h"
#include "base/error.h"
#include "semiring/quadratic_system.h"
#include "semiring/semirings.h"

namespace cyk {
namespace {

// `what` completes "the weights of the ... of 'A'".
[[noreturn]] void refuse_divergence(const Grammar& grammar, SymbolId symbol, std::string_view what) {
  throw Error(Fault::grammar, fmt::format("the weights of the {} of '{}' have no finite sum; make the weights of each "
                                          "head sum to at most 1, as `cyk convert --normalize` does",
                                          what, grammar.name(symbol)));
}

SymbolWeights sum_derivations(const Grammar& grammar, double terminal_weight, std::string_view what, Budget& budget) {
  std::vector<Monomial> monomials;
  std::size_t size = grammar.symbol_count();
  for (const SymbolId symbol : grammar.symbols()) {
    if (grammar.is_terminal(symbol)) monomials.push_back({Unknown(symbol.value), {}, {}, std::log(terminal_weight)});
  }
  // What is known to be zero is left out, so that the cycles are those that matter.
  const SymbolSet live = terminal_weight == 0 ? nullable_symbols(grammar) : productive_symbols(grammar);
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (!body_within(rule, live)) continue;
    Monomial product{Unknown(rule.head.value), {}, {}, std::log(rule.weight)};
    for (const SymbolId symbol : rule.body) {
      if (product.left.valid()) {
        monomials.push_back({Unknown(size), product.left, product.right, 0});
        product.right = Unknown(size++);
      }
      product.left = std::exchange(product.right, Unknown(symbol.value));
    }
    monomials.push_back(product);
  }

  const std::vector<double> sums = sum_all_trees(size, monomials, budget);
  const SymbolSet useful = useful_symbols(grammar);
  SymbolWeights weights(grammar.symbol_count());
  for (const SymbolId symbol : grammar.symbols()) {
    weights[symbol] = std::exp(sums[symbol.value]);
    if (weights[symbol] != kDiverges) continue;
    if (useful[symbol]) refuse_divergence(grammar, symbol, what);
    weights[symbol] = 0;
  }
  return weights;
}

}  // namespace

SymbolWeights empty_word_weights(const Grammar& grammar, Budget& budget) {
  return sum_derivations(grammar, 0, "empty derivations", budget);
}

SymbolWeights total_weights(const Grammar& grammar, Budget& budget) {
  return sum_derivations(grammar, 1, "derivations", budget);
}

}  // namespace cyk
