#include "analysis/symbol_facts.h"

#include <algorithm>

namespace cyk {
namespace {

// Adds to `symbols` each head that has a right side within it, until there are no more.
SymbolSet close_upwards(const Grammar& grammar, SymbolSet symbols) {
  IndexVector<RuleId, std::uint32_t> missing(grammar.rule_count());
  Groups<SymbolId, RuleId>::Pairs waits;
  std::vector<SymbolId> pending;
  const auto add = [&](SymbolId head) {
    if (!symbols[head]) pending.push_back(head);
    symbols[head] = true;
  };
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (symbols[rule.head]) continue;
    for (const SymbolId symbol : rule.body) {
      if (symbols[symbol]) continue;
      ++missing[id];
      waits.emplace_back(symbol, id);
    }
    if (missing[id] == 0) add(rule.head);
  }
  if (pending.empty()) return symbols;
  const Groups<SymbolId, RuleId> waiting_for(grammar.symbol_count(), waits);
  while (!pending.empty()) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    for (const RuleId id : waiting_for[symbol]) {
      if (--missing[id] == 0) add(grammar.rule(id).head);
    }
  }
  return symbols;
}

// What the start reaches through rules whose right sides lie within `allowed`.
SymbolSet reach_from_start(const Grammar& grammar, const SymbolSet& allowed) {
  SymbolSet reached(grammar.symbol_count());
  reached[grammar.start()] = allowed[grammar.start()];
  for (std::vector<SymbolId> pending{grammar.start()}; !pending.empty();) {
    const SymbolId head = pending.back();
    pending.pop_back();
    for (const RuleId id : grammar.rules_of(head)) {
      const Rule rule = grammar.rule(id);
      if (!body_within(rule, allowed)) continue;
      for (const SymbolId symbol : rule.body) {
        if (!reached[symbol]) pending.push_back(symbol);
        reached[symbol] = true;
      }
    }
  }
  return reached;
}

}  // namespace

bool body_within(const Rule& rule, const SymbolSet& symbols) {
  return std::ranges::all_of(rule.body, [&](SymbolId symbol) { return symbols[symbol]; });
}

SymbolSet nullable_symbols(const Grammar& grammar) {
  SymbolSet none(grammar.symbol_count());
  for (const RuleId id : grammar.rules()) {
    if (grammar.rule(id).body.empty()) return close_upwards(grammar, std::move(none));
  }
  return none;
}

SymbolSet productive_symbols(const Grammar& grammar) {
  SymbolSet terminals(grammar.symbol_count());
  for (const SymbolId id : grammar.symbols()) {
    const Symbol& symbol = grammar.symbol(id);
    terminals[id] = symbol.terminal && !(grammar.traits().over_char_sets() && symbol.chars.empty());
  }
  return close_upwards(grammar, std::move(terminals));
}

SymbolSet reachable_symbols(const Grammar& grammar) {
  return reach_from_start(grammar, SymbolSet(grammar.symbol_count(), true));
}

SymbolSet useful_symbols(const Grammar& grammar) { return reach_from_start(grammar, productive_symbols(grammar)); }

}  // namespace cyk
