#include "analysis/first_follow.h"

#include "analysis/inherit.h"
#include "analysis/symbol_facts.h"

namespace cyk {

FirstFollow::FirstFollow(const Grammar& grammar, Lookaheads lookaheads, Budget& budget)
    : grammar_(grammar), lookaheads_(std::move(lookaheads)), nullable_(nullable_symbols(grammar)) {
  const SymbolSet useful = useful_symbols(grammar);
  for (const RuleId id : grammar.rules()) {
    useful_.push_back(useful[grammar.rule(id).head] && body_within(grammar.rule(id), useful));
  }
  std::uint64_t nonterminals = 0;
  for (const SymbolId symbol : grammar.symbols()) nonterminals += grammar.is_terminal(symbol) ? 0 : 1;
  memory_ = Reservation(budget, 2 * nonterminals * lookaheads_.set_bytes(), "finding FIRST and FOLLOW");
  for (const SymbolId symbol : grammar.symbols()) {
    first_.emplace_back(grammar.is_terminal(symbol) ? 0 : lookaheads_.size());
  }
  follow_ = first_;
  if (useful[grammar.start()]) follow_[grammar.start()].insert(kEndOfInput.value);
  find_first(budget);
  find_follow(budget);
}

void FirstFollow::find_first(Budget& budget) {
  const SymbolSet productive = productive_symbols(grammar_);
  Groups<SymbolId, SymbolId>::Pairs inclusions;
  for (const RuleId id : grammar_.rules()) {
    const Rule rule = grammar_.rule(id);
    if (!body_within(rule, productive)) continue;
    for (const SymbolId symbol : rule.body) {
      for (const Lookahead lookahead : lookaheads_.of(symbol)) first_[rule.head].insert(lookahead.value);
      if (!grammar_.is_terminal(symbol)) inclusions.emplace_back(rule.head, symbol);
      if (!nullable_[symbol]) break;
    }
  }
  inherit(first_, inclusions, budget);
}

void FirstFollow::find_follow(Budget& budget) {
  Groups<SymbolId, SymbolId>::Pairs inclusions;
  Bits rest(lookaheads_.size());
  for (const RuleId id : grammar_.rules()) {
    if (!useful_[id]) continue;
    budget.poll();
    const Rule rule = grammar_.rule(id);
    rest.clear();
    bool rest_nullable = true;
    for (std::size_t i = rule.body.size(); i-- > 0;) {
      const SymbolId symbol = rule.body[i];
      if (!grammar_.is_terminal(symbol)) {
        follow_[symbol].insert_all(rest);
        if (rest_nullable) inclusions.emplace_back(symbol, rule.head);
      }
      if (i > 0) prepend(symbol, rest);
      rest_nullable = rest_nullable && nullable_[symbol];
    }
  }
  inherit(follow_, inclusions, budget);
}

bool FirstFollow::add_first(std::span<const SymbolId> symbols, Bits& set) const {
  for (const SymbolId symbol : symbols) {
    for (const Lookahead lookahead : lookaheads_.of(symbol)) set.insert(lookahead.value);
    set.insert_all(first_[symbol]);
    if (!nullable_[symbol]) return false;
  }
  return true;
}

void FirstFollow::prepend(SymbolId symbol, Bits& set) const {
  if (!nullable_[symbol]) set.clear();
  add_first({&symbol, 1}, set);
}

}  // namespace cyk
