// Finds a rule by its head and body.
#pragma once

#include <algorithm>
#include <span>

#include "grammar/builder.h"

namespace cyk {

// It refers to `grammar`.
class RuleIndex {
 public:
  explicit RuleIndex(const Grammar& grammar) : grammar_(grammar) {
    ids_.reserve(grammar.rule_count());
    for (const RuleId id : grammar.rules()) {
      const Rule rule = grammar.rule(id);
      ids_.intern(hash_rule(rule.head, rule.body), id, [](RuleId) { return false; });
    }
  }

  // None if there is no such rule.
  RuleId find(SymbolId head, std::span<const SymbolId> body) const {
    return ids_.find(hash_rule(head, body), [&](RuleId id) {
      const Rule rule = grammar_.rule(id);
      return rule.head == head && std::ranges::equal(rule.body, body);
    });
  }

 private:
  const Grammar& grammar_;
  HashIndex<RuleId> ids_;
};

}  // namespace cyk
