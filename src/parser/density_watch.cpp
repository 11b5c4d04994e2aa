#include "parser/density_watch.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cyk {
namespace {

// Typical costs on one core. Only their ratios matter.
constexpr double kSecondsPerEarleyWork = 3e-9;
constexpr double kTableSecondsPerRuleAndToken = 5e-8;
constexpr double kTableSecondsPerRuleAndSpan = 1e-11;
// A table visits only the rules that its cells hold, and a short input brings few of a large grammar's into play.
constexpr double kLiveRules = 32;
constexpr double kLiveRulesPerToken = 0.25;

// What earley may always spend, and at most, as shares of the table's time.
constexpr double kLeastPatience = 1.0 / 32;
constexpr double kMostPatience = 3.0 / 4;
// A table this quick is not worth waiting to avoid.
constexpr double kUnnoticedSeconds = 0.025;
constexpr double kLapSeconds = 0.08;
constexpr double kHopelessSeconds = 60;
constexpr Position kRecentTokens = 128;
constexpr std::size_t kRepeatsOfMonotonousPair = 16;

}  // namespace

// For the tokens seen so far.
double DensityWatch::table_seconds() const {
  const auto tokens = static_cast<double>(std::max<std::size_t>(tokens_seen_, tokens_taken_));
  const double rules = std::min(static_cast<double>(form_.rule_count()), kLiveRules + kLiveRulesPerToken * tokens);
  return rules * tokens * (kTableSecondsPerRuleAndToken + tokens * kTableSecondsPerRuleAndSpan);
}

// The input is counted only as far as it takes to see that its table would be dear.
bool DensityWatch::has_outlasted(double share_of_table) {
  while (kSecondsPerEarleyWork * static_cast<double>(work_) > share_of_table * table_seconds()) {
    if (seen_all_) return true;
    const std::size_t more = lookahead_.next().size();
    tokens_seen_ += more;
    seen_all_ = more == 0;
  }
  return false;
}

// A stretch ends at something new: a letter that the last few tokens lack, or, if they are monotonous, a pair.
Position DensityWatch::tokens_alike_ahead(Position recent_tokens) {
  if (work_ >= next_look_) {
    next_look_ = 2 * work_;
    const std::span<const Letter> letters = input_.letters();
    const auto pair_at = [&](Position i) { return std::pair(letters[i - 1].value, letters[i].value); };
    std::set<Letter> recent;
    std::set<decltype(pair_at(1))> recent_pairs;
    const Position window = std::min(tokens_taken_, recent_tokens);
    for (Position i = tokens_taken_ - window; i < tokens_taken_; ++i) {
      recent.insert(letters[i]);
      if (i > 0) recent_pairs.insert(pair_at(i));
    }
    const bool is_monotonous = window > 0 && recent_pairs.size() * kRepeatsOfMonotonousPair <= window;
    const auto is_familiar = [&](Position i) {
      return is_monotonous ? recent_pairs.contains(pair_at(i)) : recent.contains(letters[i]);
    };
    for (alike_until_ = tokens_taken_; alike_until_ < letters.size() && is_familiar(alike_until_);) ++alike_until_;
  }
  return alike_until_ - std::min(alike_until_, tokens_taken_);
}

// 0 unless a lap has just ended, and each of the last ones took clearly fewer tokens than the one before.
Position DensityWatch::length_of_slowing_stretch() {
  if (kSecondsPerEarleyWork * static_cast<double>(work_ - std::min(work_, lap_first_work_)) < kLapSeconds) return 0;
  lap_first_work_ = work_;
  std::shift_left(lap_ends_.begin(), lap_ends_.end(), 1);
  lap_ends_.back() = tokens_taken_;
  const auto lap = [&](std::size_t i) { return static_cast<double>(lap_ends_.at(i + 1) - lap_ends_.at(i)); };
  const bool slows = lap(3) > 0 && lap(3) < 0.95 * lap(2) && lap(2) < 0.95 * lap(1) && lap(3) < lap(0) / 2;
  // The first lap may hold what came before the stretch. Under cubic growth the others are over a third of it.
  return slows ? 3 * (lap_ends_.back() - lap_ends_.at(1)) : 0;
}

// Where no table fits there is no engine to change to, and earley might go on for years.
void DensityWatch::refuse_if_hopeless() {
  const Position stretch = length_of_slowing_stretch();
  if (stretch == 0) return;
  const std::uint64_t table_bytes = cyk_.table_bytes(input_.size());
  if (table_bytes <= budget_.available()) return;
  next_look_ = 0;
  // Growth is at least quadratic.
  const double growth = 1 + static_cast<double>(tokens_alike_ahead(stretch)) / stretch;
  if (4 * kLapSeconds * growth * growth < kHopelessSeconds) return;
  budget_.require(table_bytes, "the input has proved dense, and its CYK table");
}

bool DensityWatch::operator()(Position tokens_taken, std::uint64_t work) {
  if (tokens_taken != tokens_taken_) {
    stretch_ = {tokens_taken - tokens_taken_, work_};
  }
  tokens_taken_ = tokens_taken;
  work_ = work;
  refuse_if_hopeless();
  const double seconds_per_token =
      kSecondsPerEarleyWork * static_cast<double>(work - std::min(work, stretch_.first_work)) / stretch_.tokens;
  if (!has_outlasted(kLeastPatience) || cyk_.table_bytes(tokens_seen_) > budget_.available()) return false;
  // Past the last token, the work is on a forest of unknown size.
  if (tokens_taken == tokens_seen_) return has_outlasted(1);
  // In a dense stretch each token costs more than the last, so the present rate understates what is to come.
  if (seconds_per_token * static_cast<double>(tokens_seen_ - tokens_taken) < table_seconds() / 4) return false;
  if (table_seconds() < kUnnoticedSeconds) return true;
  // After most of the table's time, a wrong guess either way costs under threefold. It need not be spent to be
  // foreseen.
  if (has_outlasted(kMostPatience)) return true;
  return has_outlasted(1.0 / 8) &&
         seconds_per_token * tokens_alike_ahead(kRecentTokens) > kMostPatience * table_seconds();
}

}  // namespace cyk
