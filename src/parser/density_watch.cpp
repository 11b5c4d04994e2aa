#include "parser/density_watch.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "engines/earley/table_work.h"

namespace cyk {
namespace {

// What earley may spend, as shares of the table's work: always; if the dense stretch seems to go on; and at most.
constexpr double kLeastPatience = 1.0 / 32;
constexpr double kUsualPatience = 1.0 / 3;
constexpr double kMostPatience = 3.0 / 4;
// Typical on one core.
constexpr double kWorkPerSecond = 3.3e8;
// A table this quick is not worth waiting to avoid.
constexpr double kUnnoticedWork = 0.025 * kWorkPerSecond;
constexpr double kWorkOfLap = 0.08 * kWorkPerSecond;
constexpr double kHopelessWork = 60 * kWorkPerSecond;
constexpr std::array<Position, 2> kRecentTokens{128, 512};
constexpr Position kLongestPattern = 6;
constexpr std::size_t kRepeatsOfFamiliarPattern = 16;

// The first token from `position` on that ends a pattern which the last `recent` tokens before it lack. Patterns are
// single letters, or longer ones if those tokens are monotonous enough to have shown all that are usual.
Position first_novelty(std::span<const Letter> letters, Position position, Position recent, Position longest_pattern) {
  const Position first = position - std::min(position, recent);
  const auto pattern_at = [&](Position last, Position length) {
    std::uint64_t hash = 0;
    for (const Letter letter : letters.subspan(last + 1 - length, length)) hash = hash_mix(hash + 1, letter.value);
    return hash;
  };
  std::unordered_set<std::uint64_t> familiar;
  Position length = 0;
  for (; length < longest_pattern && first + length < position; ++length) {
    std::unordered_set<std::uint64_t> longer;
    for (Position last = first + length; last < position; ++last) longer.insert(pattern_at(last, length + 1));
    if (length > 0 && longer.size() * kRepeatsOfFamiliarPattern > position - first) break;
    familiar.swap(longer);
  }
  while (position < letters.size() && familiar.contains(pattern_at(position, length))) ++position;
  return position;
}

}  // namespace

// For the tokens seen so far.
double DensityWatch::table_work() const {
  return tables_ * earley::table_work(form_, std::max<std::size_t>(tokens_seen_, tokens_taken_));
}

// Not just since the last question, which comes in a burst of new states however many cached steps follow.
double DensityWatch::present_work_per_token() {
  if (work_ - newer_.work >= work_ / 8 && tokens_taken_ > newer_.tokens) {
    older_ = std::exchange(newer_, {tokens_taken_, work_});
  }
  return static_cast<double>(work_ - older_.work) / std::max<Position>(tokens_taken_ - older_.tokens, 1);
}

// The input is counted only as far as it takes to see that its table would be dear.
bool DensityWatch::has_outlasted(double share_of_table) {
  while (static_cast<double>(work_) > share_of_table * table_work()) {
    if (seen_all_) return true;
    const std::size_t more = lookahead_.next().size();
    tokens_seen_ += more;
    seen_all_ = more == 0;
  }
  return false;
}

// A stretch is likely to end at something new.
Position DensityWatch::tokens_alike_ahead() {
  if (work_ >= next_look_) {
    next_look_ = 2 * work_;
    alike_until_ = input_.size();
    for (const Position recent : kRecentTokens) {
      alike_until_ = first_novelty(input_.letters().first(alike_until_), tokens_taken_, recent, kLongestPattern);
    }
  }
  return alike_until_ - std::min(alike_until_, tokens_taken_);
}

// 0 unless a lap has just ended, and each of the last ones took clearly fewer tokens than the one before.
Position DensityWatch::length_of_slowing_stretch() {
  if (static_cast<double>(work_ - lap_first_work_) < kWorkOfLap) return 0;
  lap_first_work_ = work_;
  std::shift_left(lap_ends_.begin(), lap_ends_.end(), 1);
  lap_ends_.back() = tokens_taken_;
  const auto lap = [&](std::size_t i) { return static_cast<double>(lap_ends_.at(i + 1) - lap_ends_.at(i)); };
  const bool slows = lap(3) > 0 && lap(3) < 0.95 * lap(2) && lap(2) < 0.95 * lap(1) && lap(3) < lap(0) / 2;
  // The first lap may hold what came before the stretch. Under cubic growth the others are over a third of it.
  return slows ? 3 * (lap_ends_.back() - lap_ends_.at(1)) : 0;
}

// Where no table fits there is no engine to change to, and earley might go on for years.
bool DensityWatch::is_hopeless() {
  const Position stretch = length_of_slowing_stretch();
  if (stretch == 0 || cyk_.table_bytes(input_.size()) <= budget_.available()) return false;
  // Only letters and pairs, since some longer pattern is always new.
  const Position alike = first_novelty(input_.letters(), tokens_taken_, stretch, 2) - tokens_taken_;
  // Growth is at least quadratic.
  const double growth = 1 + static_cast<double>(alike) / stretch;
  return 4 * kWorkOfLap * growth * growth >= kHopelessWork;
}

bool DensityWatch::operator()(Position tokens_taken, std::uint64_t work) {
  // The work on the forest is counted from 0.
  if (work < work_) older_.work = newer_.work = lap_first_work_ = 0;
  tokens_taken_ = tokens_taken;
  work_ = work;
  if (is_hopeless()) return true;
  const double rate = present_work_per_token();
  if (!has_outlasted(kLeastPatience) || cyk_.table_bytes(tokens_seen_) > budget_.available()) return false;
  // Past the last token, the work is on a forest of unknown size.
  if (tokens_taken == tokens_seen_) return has_outlasted(1);
  // In a dense stretch each token costs more than the last, so the present rate understates what is to come.
  if (rate * static_cast<double>(tokens_seen_ - tokens_taken) < table_work() / 4) return false;
  if (table_work() < kUnnoticedWork) return true;
  // After most of the table's work, a wrong guess either way costs under threefold.
  if (has_outlasted(kMostPatience)) return true;
  return has_outlasted(kUsualPatience) && rate * tokens_alike_ahead() > kMostPatience * table_work();
}

}  // namespace cyk
