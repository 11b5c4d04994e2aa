#include "weighted/weighted_oracle.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/symbol_facts.h"

namespace cyk::test {
namespace {

// By start and end position. Plain arrays, since tests are not optimised.
struct SpanMatrix {
  static constexpr std::size_t kSize = 6;
  double at[kSize][kSize] = {};  // NOLINT(modernize-avoid-c-arrays)
};

SpanMatrix concatenate(const SpanMatrix& left, const SpanMatrix& right, std::size_t length) {
  SpanMatrix product;
  for (std::size_t i = 0; i <= length; ++i) {
    for (std::size_t k = i; k <= length; ++k) {
      for (std::size_t j = k; left.at[i][k] != 0 && j <= length; ++j)
        product.at[i][j] += left.at[i][k] * right.at[k][j];
    }
  }
  return product;
}

SpanMatrix sum_rules(const Grammar& grammar, SymbolId head, const std::vector<SpanMatrix>& weights,
                     std::size_t length) {
  SpanMatrix sum;
  for (const RuleId id : grammar.rules_of(head)) {
    const Rule rule = grammar.rule(id);
    SpanMatrix product;
    for (std::size_t i = 0; i <= length; ++i) product.at[i][i] = rule.weight;
    for (const SymbolId child : rule.body) product = concatenate(product, weights[child.value], length);
    for (std::size_t i = 0; i <= length; ++i) {
      for (std::size_t j = i; j <= length; ++j) sum.at[i][j] += product.at[i][j];
    }
  }
  return sum;
}

bool is_settled(const SpanMatrix& before, const SpanMatrix& after, std::size_t length) {
  for (std::size_t i = 0; i <= length; ++i) {
    for (std::size_t j = i; j <= length; ++j) {
      if (after.at[i][j] - before.at[i][j] > 1e-14 * after.at[i][j]) return false;
    }
  }
  return true;
}

struct DerivationSearch {
  // `form` is what remains to be derived, its first symbol last.
  void extend(std::vector<SymbolId> form, std::size_t position, double weight) {
    for (; !form.empty() && grammar.is_terminal(form.back()); form.pop_back()) {
      if (position == word.size() || grammar.name(form.back()) != word[position++]) return;
    }
    const auto solid = std::ranges::count_if(form, [&](SymbolId symbol) { return !nullable[symbol]; });
    if (position + static_cast<std::size_t>(solid) > word.size()) return;
    if (form.empty()) {
      if (position == word.size()) trees.push_back({rules, std::log(weight)});
      return;
    }
    for (const RuleId id : grammar.rules_of(form.back())) {
      const Rule rule = grammar.rule(id);
      if (weight * rule.weight < least_weight || !body_within(rule, productive)) continue;
      std::vector<SymbolId> next(form.begin(), form.end() - 1);
      next.insert(next.end(), rule.body.rbegin(), rule.body.rend());
      rules.push_back(id);
      extend(std::move(next), position, weight * rule.weight);
      rules.pop_back();
    }
  }

  const Grammar& grammar;
  const Word& word;
  double least_weight;
  SymbolSet nullable = nullable_symbols(grammar);
  SymbolSet productive = productive_symbols(grammar);
  std::vector<RuleId> rules;
  std::vector<Tree> trees;
};

}  // namespace

std::optional<double> iterated_weight(const Grammar& grammar, const Word& word, bool as_prefix) {
  constexpr int kMostRounds = 200;
  const std::size_t length = word.size();
  if (length >= SpanMatrix::kSize) return std::nullopt;
  std::vector<SpanMatrix> weights(grammar.symbol_count());
  for (const SymbolId symbol : grammar.symbols()) {
    if (!grammar.is_terminal(symbol)) continue;
    for (std::size_t i = 0; i < length; ++i)
      weights[symbol.value].at[i][i + 1] = grammar.name(symbol) == word[i] ? 1 : 0;
    weights[symbol.value].at[length][length] = as_prefix ? 1 : 0;
  }
  for (int round = 0; round < kMostRounds; ++round) {
    bool settled = true;
    for (const SymbolId head : grammar.symbols()) {
      if (grammar.is_terminal(head)) continue;
      const SpanMatrix sum = sum_rules(grammar, head, weights, length);
      settled = settled && is_settled(weights[head.value], sum, length);
      weights[head.value] = sum;
    }
    if (settled) return weights[grammar.start().value].at[0][length];
  }
  return std::nullopt;
}

std::vector<Tree> heavy_trees(const Grammar& grammar, const Word& word, double least_weight) {
  DerivationSearch search{grammar, word, least_weight};
  search.extend({grammar.start()}, 0, 1);
  return search.trees;
}

double weight_of(const Grammar& grammar, const Tree& tree) {
  double weight = 1;
  for (const RuleId rule : tree.rules) weight *= grammar.rule(rule).weight;
  return weight;
}

}  // namespace cyk::test
