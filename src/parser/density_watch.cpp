#include "parser/density_watch.h"

#include <algorithm>

namespace cyk {
namespace {

// Typical costs on one core. Only their ratios matter.
constexpr double kSecondsPerEarleyWork = 4e-9;
constexpr double kTableSecondsPerRuleAndToken = 5e-8;
constexpr double kTableSecondsPerRuleAndSpan = 1e-11;
// A table visits only the rules that its cells hold, and a short input brings few of a large grammar's into play.
constexpr double kLiveRules = 32;
constexpr double kLiveRulesPerToken = 0.25;

// How long earley may run before a table is considered. A dense stretch may end at any token, so with half the
// table's time a wrong guess either way costs at most threefold. Where the table is quick, no such guess is felt.
double patience(double table_seconds) {
  constexpr double kUnnoticedSeconds = 0.04;
  return std::max(table_seconds / 32, (table_seconds - kUnnoticedSeconds) / 2);
}

}  // namespace

// For the tokens seen so far.
double DensityWatch::table_seconds() const {
  const auto tokens = static_cast<double>(std::max<std::size_t>(tokens_seen_, tokens_taken_));
  const double rules = std::min(static_cast<double>(form_.rule_count()), kLiveRules + kLiveRulesPerToken * tokens);
  return rules * tokens * (kTableSecondsPerRuleAndToken + tokens * kTableSecondsPerRuleAndSpan);
}

bool DensityWatch::operator()(Position tokens_taken, std::uint64_t work) {
  const double seconds_per_token =
      kSecondsPerEarleyWork * static_cast<double>(work - work_) / std::max<Position>(1, tokens_taken - tokens_taken_);
  tokens_taken_ = tokens_taken;
  work_ = work;

  // The input is counted only as far as it takes to see that its table would be dear.
  while (kSecondsPerEarleyWork * static_cast<double>(work) > patience(table_seconds())) {
    if (seen_all_) {
      return seconds_per_token * static_cast<double>(tokens_seen_ - tokens_taken) > table_seconds() / 4 &&
             cyk_.table_bytes(tokens_seen_) <= budget_.available();
    }
    const std::size_t more = lookahead_.next().size();
    tokens_seen_ += more;
    seen_all_ = more == 0;
  }
  return false;
}

}  // namespace cyk
