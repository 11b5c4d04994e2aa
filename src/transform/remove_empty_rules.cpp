// DEL: empty rules out. A rule with k nullable symbols has up to 2^k copies, so this is linear only after BIN.
//
// A symbol that is left out leaves its weight for the empty word, e, to the copy. In a normalized grammar the rules
// of A then sum to 1 - e(A); dividing them by that, and multiplying each use of A by it, makes the sum 1 again.
#include <algorithm>
#include <optional>
#include <unordered_map>

#include "analysis/symbol_facts.h"
#include "analysis/weight_sums.h"
#include "transform/passes.h"
#include "transform/weights.h"

namespace cyk {
namespace {

// The distinct bodies that come of leaving out some symbols of one body. They share their beginnings in a trie, so
// that a run of one nullable symbol costs the square of its length.
class BodyVariants {
 public:
  explicit BodyVariants(Budget& budget) : budget_(budget), memory_(budget, 0, "removing empty rules") {}

  void reset(double weight) {
    nodes_.assign(1, {});
    index_ = {};
    variants_.assign(1, {NodeId(0), weight});
  }

  // Each variant goes on with the symbol and, if there is a weight for that, without it.
  void extend(SymbolId symbol, double weight_with, std::optional<double> weight_without) {
    constexpr std::uint64_t kBytesPerNode = 96;
    memory_.resize((nodes_.size() + variants_.size()) * kBytesPerNode);
    earlier_.swap(variants_);
    variants_.clear();
    for (const Variant& variant : earlier_) {
      add(child(variant.node, symbol), variant.weight * weight_with);
      if (weight_without) add(variant.node, variant.weight * *weight_without);
      budget_.poll();
    }
    for (const Variant& variant : variants_) nodes_[variant.node].slot = kNoSlot;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    std::vector<SymbolId> body;
    for (const Variant& variant : variants_) {
      body.clear();
      for (NodeId id = variant.node; id.value != 0; id = nodes_[id].parent) body.push_back(nodes_[id].last);
      std::ranges::reverse(body);
      visit(body, variant.weight);
    }
  }

 private:
  using NodeId = Index<struct VariantNodeTag>;
  static constexpr std::uint32_t kNoSlot = NodeId::kNone;
  struct TrieNode {
    NodeId parent;
    SymbolId last;
    std::uint32_t slot = kNoSlot;  // in `variants_`, while they are extended
  };
  struct Variant {
    NodeId node;
    double weight;
  };

  NodeId child(NodeId parent, SymbolId symbol) {
    const NodeId fresh(nodes_.size());
    const NodeId id =
        index_.intern(hash_mix(parent.value, std::uint64_t{symbol.value} << 32), fresh,
                      [&](NodeId known) { return nodes_[known].parent == parent && nodes_[known].last == symbol; });
    if (id == fresh) nodes_.push_back({parent, symbol});
    return id;
  }

  void add(NodeId node, double weight) {
    if (nodes_[node].slot == kNoSlot) {
      nodes_[node].slot = static_cast<std::uint32_t>(variants_.size());
      variants_.push_back({node, 0});
    }
    variants_[nodes_[node].slot].weight += weight;
  }

  Budget& budget_;
  Reservation memory_;
  IndexVector<NodeId, TrieNode> nodes_;
  HashIndex<NodeId> index_;
  std::vector<Variant> variants_;
  std::vector<Variant> earlier_;
};

// The distinct subsequences of the body's nullable symbols.
double least_variant_count(std::span<const SymbolId> body, const SymbolSet& nullable) {
  constexpr double kPlenty = 1e30;
  double count = 1;
  std::unordered_map<std::uint32_t, double> count_before;  // the last occurrence of each symbol
  for (const SymbolId symbol : body) {
    if (!nullable[symbol]) continue;
    double& repeats = count_before[symbol.value];
    count = 2 * count - std::exchange(repeats, count);
    if (count > kPlenty) break;
  }
  return count;
}

// What each symbol's rules are divided by.
SymbolWeights scales_for(const Grammar& grammar, const SymbolWeights& empty_weights) {
  SymbolWeights scales(grammar.symbol_count(), 1);
  if (!is_normalized(grammar)) return scales;
  for (const SymbolId symbol : grammar.symbols()) {
    if (symbol != grammar.start() && empty_weights[symbol] < 1) scales[symbol] = 1 - empty_weights[symbol];
  }
  return scales;
}

}  // namespace

Rewritten remove_empty_rules(const Grammar& grammar, Budget& budget) {
  const bool weighted = grammar.traits().weighted;
  const SymbolSet nullable = nullable_symbols(grammar);
  const SymbolWeights empty_weights =
      weighted ? empty_word_weights(grammar, budget) : SymbolWeights(grammar.symbol_count(), 1);
  const SymbolWeights scales = scales_for(grammar, empty_weights);

  Rewriter out(grammar, budget);
  BodyVariants variants(budget);
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    const auto add = [&](std::span<const SymbolId> body, double weight) {
      if (!body.empty() || rule.head == grammar.start()) out.merge(rule.head, body, weight / scales[rule.head], id);
    };
    if (std::ranges::none_of(rule.body, [&](SymbolId symbol) { return nullable[symbol]; })) {
      add(rule.body, rule.weight);
      continue;
    }
    if (rule.body.size() > 2) out.expect_rules(least_variant_count(rule.body, nullable));
    variants.reset(rule.weight);
    for (const SymbolId symbol : rule.body) {
      variants.extend(symbol, scales[symbol], nullable[symbol] ? std::optional(empty_weights[symbol]) : std::nullopt);
    }
    variants.for_each(add);
  }
  Rewritten result = std::move(out).finish();
  // The rules left to a symbol that derived only ε have weights that mean nothing, and may form a cycle of weight 1.
  if (weighted) return compose(result, remove_useless_rules(result.grammar, budget));
  return remove_dangling_rules(std::move(result), budget);
}

}  // namespace cyk
