// The form that engines parse on: at most two symbols on a right side, with unit and empty rules kept.
//
// A -> X Y Z becomes A -> P Z and P -> X Y, where the prefix symbol P serves every rule that starts with X Y. It is
// linear in the grammar's size, and its trees correspond one to one with the user's.
#pragma once

#include <span>

#include "base/components.h"
#include "grammar/grammar.h"

namespace cyk {

using BinaryRuleId = Index<struct BinaryRuleTag>;

struct BinaryRule {
  SymbolId head;
  SymbolId left;   // none in an empty rule
  SymbolId right;  // none in an empty or a unit rule; either child may be a terminal
  RuleId source;   // the user's rule, which holds the weight; none if the head is a prefix symbol

  bool is_empty() const { return !left.valid(); }
  bool is_unit() const { return left.valid() && !right.valid(); }
  bool is_pair() const { return right.valid(); }
};

// The user's symbols keep their ids, and prefix symbols follow them. Rules that derive no word are left out, and so
// are no others: a table also shows symbols that the start cannot reach. It refers to `grammar`.
class BinaryForm {
 public:
  explicit BinaryForm(const Grammar& grammar);

  const Grammar& grammar() const { return grammar_; }
  SymbolId start() const { return grammar_.start(); }
  IndexRange<SymbolId> symbols() const { return nullable_.ids(); }
  std::size_t symbol_count() const { return nullable_.size(); }
  bool is_prefix(SymbolId symbol) const { return symbol.value >= grammar_.symbol_count(); }
  bool is_terminal(SymbolId symbol) const { return terminal_[symbol]; }
  bool is_nullable(SymbolId symbol) const { return nullable_[symbol]; }

  IndexRange<BinaryRuleId> rules() const { return rules_.ids(); }
  std::size_t rule_count() const { return rules_.size(); }
  const BinaryRule& rule(BinaryRuleId id) const { return rules_[id]; }
  // In the user's order. A prefix symbol has exactly one.
  IndexRange<BinaryRuleId> rules_of(SymbolId head) const {
    return {first_rule_[head.value], first_rule_[head.value + 1]};
  }

  // The symbols that can be a child of `head` over its whole span: by a unit rule, or beside a nullable sibling.
  std::span<const SymbolId> unit_children(SymbolId head) const { return unit_children_[head]; }
  // The components of those steps, children first. Only a cyclic one can give an input infinitely many trees.
  const Components<SymbolId>& unit_components() const { return unit_components_; }
  bool on_unit_cycle(SymbolId symbol) const { return unit_components_.cyclic[unit_components_.of[symbol]]; }

 private:
  void add_rules();
  void find_unit_steps();

  const Grammar& grammar_;
  SymbolSet terminal_;
  SymbolSet nullable_;
  IndexVector<BinaryRuleId, BinaryRule> rules_;
  std::vector<std::uint32_t> first_rule_;
  Groups<SymbolId, SymbolId> unit_children_;
  Components<SymbolId> unit_components_;
};

}  // namespace cyk
