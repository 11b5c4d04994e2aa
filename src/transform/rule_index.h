// Finds a rule by its head and body.
#pragma once

#include <algorithm>
#include <span>

#include "grammar/grammar.h"

namespace cyk {

inline std::uint64_t hash_rule(SymbolId head, std::span<const SymbolId> body) {
  std::uint64_t hash = hash_mix(body.size(), std::uint64_t{head.value} << 32);
  for (const SymbolId symbol : body) hash = hash_mix(hash, symbol.value);
  return hash;
}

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
