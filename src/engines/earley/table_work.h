// What filling a CYK table typically costs on one core, in the units of a Meter. Whoever could turn to a table compares
// earley's work with this.
#pragma once

#include <algorithm>
#include <cstddef>

#include "transform/binary_form.h"

namespace cyk::earley {

inline double table_work(const BinaryForm& form, std::size_t length) {
  constexpr double kWorkPerRuleAndToken = 16;
  constexpr double kWorkPerRuleAndSpan = 1.0 / 300;
  // A table visits only the rules that its cells hold, and a short input brings few of a large grammar's into play.
  constexpr double kLiveRules = 32;
  constexpr double kLiveRulesPerToken = 0.25;
  const auto tokens = static_cast<double>(length);
  const double rules = std::min(static_cast<double>(form.rule_count()), kLiveRules + kLiveRulesPerToken * tokens);
  return rules * tokens * (kWorkPerRuleAndToken + tokens * kWorkPerRuleAndSpan);
}

}  // namespace cyk::earley
