// Left factoring: A -> a B | a C becomes A -> a A' and A' -> B | C. Linear in the grammar's size.
#include <algorithm>
#include <deque>

#include "transform/passes.h"

namespace cyk {
namespace {

class Factorer {
 public:
  Factorer(const Grammar& grammar, Budget& budget)
      : grammar_(grammar), out_(grammar, budget), group_of_(grammar.symbol_count(), kNoGroup) {}

  Rewritten run() && {
    for (const SymbolId head : heads_in_order(grammar_)) {
      const std::span<const RuleId> rules = grammar_.rules_of(head);
      for (pending_.push_back({head, {rules.begin(), rules.end()}}); !pending_.empty(); pending_.pop_front()) {
        factor(pending_.front());
      }
    }
    return std::move(out_).finish();
  }

 private:
  static constexpr std::size_t kNoGroup = -1;
  // Rules that agree in their first `shared` symbols, and the head that derives the rest of them.
  struct Tails {
    SymbolId head;
    std::vector<RuleId> rules;
    std::size_t shared = 0;
    double weight = 1;  // what has been paid on the way to `head`
  };

  std::span<const SymbolId> tail(RuleId rule, std::size_t from) const { return grammar_.rule(rule).body.subspan(from); }

  std::vector<std::vector<RuleId>> group_by_next_symbol(const Tails& tails) {
    std::vector<std::vector<RuleId>> groups;
    for (const RuleId id : tails.rules) {
      std::size_t own_group = kNoGroup;
      std::size_t& group = tail(id, tails.shared).empty() ? own_group : group_of_[tail(id, tails.shared).front()];
      if (group == kNoGroup) {
        group = groups.size();
        groups.emplace_back();
      }
      groups[group].push_back(id);
    }
    for (const RuleId id : tails.rules) {
      if (!tail(id, tails.shared).empty()) group_of_[tail(id, tails.shared).front()] = kNoGroup;
    }
    return groups;
  }

  std::size_t end_of_agreement(const std::vector<RuleId>& rules, std::size_t from) const {
    const std::span<const SymbolId> first = tail(rules.front(), 0);
    const auto agrees = [&](RuleId id) { return !tail(id, from).empty() && tail(id, from).front() == first[from]; };
    while (from < first.size() && std::ranges::all_of(rules, agrees)) ++from;
    return from;
  }

  void factor(const Tails& tails) {
    for (std::vector<RuleId>& group : group_by_next_symbol(tails)) {
      const RuleId first = group.front();
      const std::size_t end = end_of_agreement(group, tails.shared);
      const std::span<const SymbolId> prefix = tail(first, tails.shared).first(end - tails.shared);
      std::vector<SymbolId> body(prefix.begin(), prefix.end());
      double weight = 0;
      for (const RuleId id : group) weight += grammar_.rule(id).weight;
      if (!grammar_.traits().weighted) weight = 1;
      if (group.size() > 1) {
        body.push_back(out_.add_primed_symbol(grammar_.rule(first).head));
        pending_.push_back({body.back(), std::move(group), end, weight > 0 ? weight : 1});
      }
      out_.add(tails.head, body, weight / tails.weight, first);
    }
  }

  const Grammar& grammar_;
  Rewriter out_;
  IndexVector<SymbolId, std::size_t> group_of_;
  std::deque<Tails> pending_;
};

}  // namespace

Rewritten factor_prefixes(const Grammar& grammar, Budget& budget) { return Factorer(grammar, budget).run(); }

}  // namespace cyk
