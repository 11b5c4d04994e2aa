#include "support/short_words.h"

#include <bit>
#include <cmath>
#include <vector>

namespace cyk::test {
namespace {

// A word is a 1 followed by a bit for each letter. Series list the words that have a weight, shortest first.
using Series = std::vector<std::pair<unsigned, double>>;

unsigned length_of(unsigned word) { return std::bit_width(word) - 1; }

std::string spell_bits(unsigned word) {
  std::string text;
  for (unsigned bit = length_of(word); bit-- > 0;) text += (word >> bit & 1) != 0 ? 'b' : 'a';
  return text;
}

void add_product(const Series& left, const Series& right, std::vector<double>& sum) {
  for (const auto& [first, first_weight] : left) {
    for (const auto& [second, second_weight] : right) {
      const unsigned word = ((first - 1) << length_of(second)) + second;
      if (word >= sum.size()) break;
      sum[word] += first_weight * second_weight;
    }
  }
}

Series sparse(const std::vector<double>& weights, bool weighted) {
  Series series;
  for (unsigned word = 1; word < weights.size(); ++word) {
    if (weights[word] != 0) series.emplace_back(word, weighted ? weights[word] : 1);
  }
  return series;
}

Series apply_rules(const Grammar& grammar, SymbolId head, const IndexVector<SymbolId, Series>& known,
                   std::size_t max_length, bool weighted) {
  std::vector<double> sum(std::size_t{2} << max_length);
  for (const RuleId id : grammar.rules_of(head)) {
    Series product{{1, weighted ? grammar.rule(id).weight : 1}};
    for (const SymbolId symbol : grammar.rule(id).body) {
      std::vector<double> longer(sum.size());
      add_product(product, known[symbol], longer);
      product = sparse(longer, weighted);
    }
    for (const auto& [word, weight] : product) sum[word] += weight;
  }
  return sparse(sum, weighted);
}

std::optional<Series> solve_equations(const Grammar& grammar, std::size_t max_length, bool weighted) {
  IndexVector<SymbolId, Series> known(grammar.symbol_count());
  for (int round = 0; round < 200; ++round) {
    bool settled = true;
    for (const SymbolId symbol : grammar.symbols()) {
      const Series next = grammar.is_terminal(symbol) ? Series{{grammar.name(symbol) == "a" ? 2 : 3, 1}}
                                                      : apply_rules(grammar, symbol, known, max_length, weighted);
      settled = settled && next.size() == known[symbol].size();
      for (std::size_t i = 0; settled && i < next.size(); ++i) {
        settled = std::abs(next[i].second / known[symbol][i].second - 1) < 1e-12;
      }
      known[symbol] = next;
    }
    if (settled) return known[grammar.start()];
  }
  return std::nullopt;
}

}  // namespace

std::set<std::string> words_up_to(const Grammar& grammar, std::size_t max_length) {
  std::set<std::string> words;
  const Series series = solve_equations(grammar, max_length, false).value();
  for (const auto& entry : series) words.insert(spell_bits(entry.first));
  return words;
}

std::optional<std::map<std::string, double>> weights_up_to(const Grammar& grammar, std::size_t max_length) {
  const std::optional<Series> series = solve_equations(grammar, max_length, true);
  if (!series) return std::nullopt;
  std::map<std::string, double> weights;
  for (const auto& [word, weight] : *series) weights[spell_bits(word)] = weight;
  return weights;
}

}  // namespace cyk::test
