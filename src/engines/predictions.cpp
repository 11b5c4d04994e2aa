#include "engines/predictions.h"

namespace cyk {

Predictions::Predictions(const BinaryForm& form) {
  Groups<SymbolId, SymbolId>::Pairs firsts;
  Groups<SymbolId, Step>::Pairs found_steps;
  found_steps.reserve(form.grammar().size() - form.grammar().rule_count());
  IndexVector<SymbolId, SymbolId> last_head_of(form.symbol_count());
  for (const SymbolId head : form.grammar().symbols()) {
    for (const BinaryRuleId id : form.rules_of(head)) {
      // Down the chain of prefix symbols, as far as no other rule of this head has gone.
      for (const BinaryRule* rule = &form.rule(id); !rule->is_empty();
           rule = &form.rule(*form.rules_of(rule->left).begin())) {
        if (rule->is_pair()) found_steps.emplace_back(rule->left, Step{head, rule->right});
        if (std::exchange(last_head_of[rule->left], head) == head) break;
        if (form.is_prefix(rule->left)) continue;
        firsts.emplace_back(head, rule->left);
        break;
      }
    }
  }
  first_symbols = {form.grammar().symbol_count(), firsts};
  steps = {form.symbol_count(), found_steps};
  for (const SymbolId symbol : form.symbols()) {
    if (form.is_nullable(symbol)) nullable.push_back(symbol);
  }
}

}  // namespace cyk
