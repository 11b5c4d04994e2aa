#include "analysis/forms.h"

#include <algorithm>

namespace cyk {
namespace {

std::size_t terminals_among(const Grammar& grammar, std::span<const SymbolId> symbols) {
  return std::ranges::count_if(symbols, [&](SymbolId symbol) { return grammar.is_terminal(symbol); });
}

template <class Fits>
RuleId first_misfit(const Grammar& grammar, const Fits& fits) {
  for (const RuleId id : grammar.rules()) {
    if (!fits(grammar.rule(id))) return id;
  }
  return {};
}

// A test of rules. `fits` judges the bodies that are not empty.
template <class Fits>
auto normal_form(const Grammar& grammar, Fits fits) {
  const SymbolId start = grammar.start();
  const RuleId uses_start =
      first_misfit(grammar, [&](const Rule& rule) { return std::ranges::count(rule.body, start) == 0; });
  return
      [=](const Rule& rule) { return rule.body.empty() ? rule.head == start && !uses_start.valid() : fits(rule.body); };
}

}  // namespace

std::function<bool(const Rule&)> cnf_test(const Grammar& grammar) {
  return normal_form(grammar, [&grammar](std::span<const SymbolId> body) {
    const std::size_t terminals = terminals_among(grammar, body);
    return (body.size() == 2 && terminals == 0) || (body.size() == 1 && terminals == 1);
  });
}

RuleId first_rule_outside_cnf(const Grammar& grammar) { return first_misfit(grammar, cnf_test(grammar)); }

RuleId first_rule_outside_gnf(const Grammar& grammar) {
  return first_misfit(grammar, normal_form(grammar, [&](std::span<const SymbolId> body) {
                        return grammar.is_terminal(body.front()) && terminals_among(grammar, body) == 1;
                      }));
}

RuleId first_rule_not_right_linear(const Grammar& grammar) {
  return first_misfit(grammar, [&](const Rule& rule) {
    return rule.body.empty() || terminals_among(grammar, rule.body.first(rule.body.size() - 1)) == rule.body.size() - 1;
  });
}

RuleId first_rule_not_left_linear(const Grammar& grammar) {
  return first_misfit(grammar, [&](const Rule& rule) {
    return rule.body.empty() || terminals_among(grammar, rule.body.subspan(1)) == rule.body.size() - 1;
  });
}

}  // namespace cyk
