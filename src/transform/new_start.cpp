// START: a start symbol that is on no right side.
#include <algorithm>

#include "analysis/symbol_facts.h"
#include "transform/passes.h"

namespace cyk {

Rewritten add_new_start(const Grammar& grammar, Budget& budget) {
  Rewriter out(grammar, budget);
  const SymbolId start = out.add_numbered_symbol("S", 0);
  out.set_start(start);
  out.add(start, {grammar.start()}, 1, {});
  for (const RuleId id : grammar.rules()) out.keep(id);
  return std::move(out).finish();
}

bool needs_new_start(const Grammar& grammar) {
  if (!nullable_symbols(grammar)[grammar.start()]) return false;
  for (const RuleId id : grammar.rules()) {
    if (std::ranges::count(grammar.rule(id).body, grammar.start()) != 0) return true;
  }
  return false;
}

}  // namespace cyk
