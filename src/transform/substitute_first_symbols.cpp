// One round of substitution: a copy of a rule for each rule of the nonterminal that it begins with.
#include "transform/passes.h"

namespace cyk {
namespace {

bool begins_with_nonterminal(const Grammar& grammar, const Rule& rule) {
  return !rule.body.empty() && !grammar.is_terminal(rule.body.front());
}

// In the order of their first rules. A symbol that only ever begins a body is needed no more.
std::vector<SymbolId> heads_still_needed(const Grammar& grammar) {
  SymbolSet needed(grammar.symbol_count());
  needed[grammar.start()] = true;
  for (const RuleId id : grammar.rules()) {
    const std::span<const SymbolId> body = grammar.rule(id).body;
    for (const SymbolId symbol : body.subspan(body.empty() ? 0 : 1)) needed[symbol] = true;
  }
  return heads_among(grammar, needed);
}

void reserve_for_copies(const Grammar& grammar, const std::vector<SymbolId>& heads, Rewriter& out) {
  IndexVector<SymbolId, double> symbols_of(grammar.symbol_count());
  for (const RuleId id : grammar.rules())
    symbols_of[grammar.rule(id).head] += static_cast<double>(grammar.rule(id).body.size());
  double rules = 0;
  double symbols = 0;
  for (const SymbolId head : heads) {
    for (const RuleId id : grammar.rules_of(head)) {
      const Rule rule = grammar.rule(id);
      const bool is_copied = begins_with_nonterminal(grammar, rule);
      const auto copies = static_cast<double>(is_copied ? grammar.rules_of(rule.body.front()).size() : 1);
      rules += copies;
      symbols +=
          copies * static_cast<double>(rule.body.size()) + (is_copied ? symbols_of[rule.body.front()] - copies : 0);
    }
  }
  out.reserve(rules, symbols);
}

}  // namespace

Rewritten substitute_first_symbols(const Grammar& grammar, Budget& budget) {
  Rewriter out(grammar, budget);
  const std::vector<SymbolId> heads = heads_still_needed(grammar);
  reserve_for_copies(grammar, heads, out);
  std::vector<SymbolId> body;
  for (const SymbolId head : heads) {
    out.forget_rules();
    for (const RuleId id : grammar.rules_of(head)) {
      const Rule rule = grammar.rule(id);
      if (!begins_with_nonterminal(grammar, rule)) {
        out.merge(head, rule.body, rule.weight, id);
        continue;
      }
      for (const RuleId inner_id : grammar.rules_of(rule.body.front())) {
        const Rule inner = grammar.rule(inner_id);
        body.assign(inner.body.begin(), inner.body.end());
        body.insert(body.end(), rule.body.begin() + 1, rule.body.end());
        out.merge(head, body, rule.weight * inner.weight, id);
      }
    }
  }
  return std::move(out).finish();
}

}  // namespace cyk
