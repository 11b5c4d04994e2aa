// The rules of two symbols by right child, as the row kernels read them. It is built in linear time.
#pragma once

#include <span>
#include <vector>

#include "kernels/weighted_rows.h"
#include "transform/binary_form.h"

namespace cyk {

// A symbol that has rows: a nonterminal, a prefix symbol, or a terminal that has a sibling in some rule.
using Slot = Index<struct SlotTag>;

struct PairRule {
  Slot head;
  Slot left;
  Slot right;
  BinaryRuleId id;
};

class PairIndex {
 public:
  // `rules` are sorted by head, and `group_size` consecutive heads share theirs. Right children are below
  // `right_count`.
  PairIndex(std::span<const PairRule> rules, std::span<const PairRule> prefix_rules, std::size_t slot_count,
            std::size_t right_count, std::uint32_t group_size);
  // It points into its own vectors.
  PairIndex(PairIndex&&) = default;
  PairIndex& operator=(PairIndex&&) = default;

  const kernels::RightChildRules& operator[](Slot right) const { return by_right_[right]; }
  // The order of the weights; none where a head lacks a rule of its group. Prefix symbols need no weights.
  std::span<const BinaryRuleId> rule_ids() const { return rule_ids_; }
  template <class Value>
  kernels::RuleContext<Value> context(const Value* weights, const kernels::PackedRows<Value>& left) const {
    return {first_rule_.data(), rules_.data(), prefixes_.data(), weights, left};
  }

 private:
  void index_rules(std::span<const PairRule> rules, std::size_t slot_count, std::uint32_t group_size);
  void index_prefixes(std::span<const PairRule> rules, std::size_t slot_count);

  IndexVector<Slot, kernels::RightChildRules> by_right_;
  std::vector<kernels::RuleChunk> chunks_;
  std::vector<std::uint32_t> heads_;
  std::vector<kernels::LeftChildren> left_children_;
  std::vector<std::uint32_t> first_rule_;
  std::vector<kernels::RulePlace> rules_;
  std::vector<BinaryRuleId> rule_ids_;
  std::vector<kernels::LeftChildren> prefix_children_;
  std::vector<std::uint32_t> prefixes_;
};

}  // namespace cyk
