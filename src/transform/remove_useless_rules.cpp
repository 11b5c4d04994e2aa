// CLEAN: useless rules out. Linear in the grammar's size.
#include "analysis/symbol_facts.h"
#include "transform/passes.h"

namespace cyk {
namespace {

Rewritten keep_rules_within(const Grammar& grammar, const SymbolSet& symbols, Budget& budget) {
  Rewriter out(grammar, budget);
  out.keep_annotation();
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (symbols[rule.head] && body_within(rule, symbols)) out.keep(id);
  }
  return std::move(out).finish();
}

// The terminals, and the nonterminals that still have a rule once all rules over the others are gone.
SymbolSet defined_symbols(const Grammar& grammar) {
  Groups<SymbolId, RuleId>::Pairs pairs;
  for (const RuleId id : grammar.rules()) {
    for (const SymbolId symbol : grammar.rule(id).body) pairs.emplace_back(symbol, id);
  }
  const Groups<SymbolId, RuleId> uses(grammar.symbol_count(), pairs);

  SymbolSet defined(grammar.symbol_count(), true);
  IndexVector<SymbolId, std::size_t> rules_left(grammar.symbol_count());
  IndexVector<RuleId, bool> dropped(grammar.rule_count());
  std::vector<SymbolId> pending;
  for (const SymbolId symbol : grammar.symbols()) {
    rules_left[symbol] = grammar.rules_of(symbol).size();
    if (rules_left[symbol] == 0 && !grammar.is_terminal(symbol)) pending.push_back(symbol);
  }
  while (!pending.empty()) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    defined[symbol] = false;
    for (const RuleId id : uses[symbol]) {
      const SymbolId head = grammar.rule(id).head;
      if (!dropped[id] && --rules_left[head] == 0) pending.push_back(head);
      dropped[id] = true;
    }
  }
  return defined;
}

}  // namespace

Rewritten remove_useless_rules(const Grammar& grammar, Budget& budget) {
  return keep_rules_within(grammar, useful_symbols(grammar), budget);
}

Rewritten remove_dangling_rules(Rewritten rewritten, Budget& budget) {
  const Grammar& grammar = rewritten.grammar;
  const SymbolSet defined = defined_symbols(grammar);
  for (const RuleId id : grammar.rules()) {
    if (!body_within(grammar.rule(id), defined)) return compose(rewritten, keep_rules_within(grammar, defined, budget));
  }
  return rewritten;
}

}  // namespace cyk
