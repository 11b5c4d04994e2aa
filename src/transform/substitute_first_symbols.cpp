// One round of substitution: a copy of a rule for each rule of the nonterminal that it begins with.
#include "transform/passes.h"

namespace cyk {

Rewritten substitute_first_symbols(const Grammar& grammar, Budget& budget) {
  const auto begins_with_nonterminal = [&](const Rule& rule) {
    return !rule.body.empty() && !grammar.is_terminal(rule.body.front());
  };
  Rewriter out(grammar, budget);
  double copies = 0;
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (begins_with_nonterminal(rule)) copies += static_cast<double>(grammar.rules_of(rule.body.front()).size());
  }
  out.expect_rules(copies);

  std::vector<SymbolId> body;
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (!begins_with_nonterminal(rule)) {
      out.keep(id);
      continue;
    }
    for (const RuleId inner_id : grammar.rules_of(rule.body.front())) {
      const Rule inner = grammar.rule(inner_id);
      body.assign(inner.body.begin(), inner.body.end());
      body.insert(body.end(), rule.body.begin() + 1, rule.body.end());
      out.add(rule.head, body, rule.weight * inner.weight, id);
    }
  }
  return std::move(out).finish();
}

}  // namespace cyk
