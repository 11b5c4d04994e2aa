// The least set of items that is closed under Earley's rules, on the user's own rules: the evidence for a rejection.
//
// It is the plain algorithm, with no lookahead or shortcut, because the checker needs every item. The set is quadratic
// in the input at worst, and the time cubic.
#pragma once

#include <functional>

#include "base/budget.h"
#include "input/input.h"

namespace cyk {

// The first `dot` symbols of the rule derive the tokens from `origin` up to `stop`.
struct ClosedItem {
  RuleId rule;
  std::uint32_t dot;
  Position origin;
  Position stop;

  bool operator==(const ClosedItem&) const = default;
};

// Visits each item once, in order of `stop`.
void for_each_closed_item(const Input& input, Budget& budget, const std::function<void(const ClosedItem&)>& visit);

}  // namespace cyk
