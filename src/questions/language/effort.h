// Work, counted in steps instead of seconds, so that a bounded search stops at the same place on every machine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/budget.h"
#include "base/error.h"

namespace cyk::questions {

// A step is about a nanosecond of one core.
constexpr std::uint64_t kDefaultSteps = 3'000'000'000;
constexpr std::uint64_t kEndlessSteps = std::uint64_t{1} << 62;

enum class Outcome { finished, out_of_steps, over_limit };

class Effort {
 public:
  explicit Effort(Budget& budget) : budget_(budget), quiet_budget_(without_log(budget.limits())) {}

  Budget& budget() const { return budget_; }
  // For the thousands of small parses of random tests, which are not worth a line each in the log.
  Budget& quiet_budget() { return quiet_budget_; }
  std::uint64_t spent() const { return spent_; }
  // The budget's limit that last ended an attempt, if one did.
  const std::optional<Error>& limit_hit() const { return limit_hit_; }

  void spend(std::uint64_t steps) {
    spent_ += steps;
    if (spent_ >= next_check_) check();
  }

  // Runs `work`, and abandons it once it has spent `steps` or hit a limit of the budget. Attempts do not nest.
  template <class Work>
  Outcome attempt(std::uint64_t steps, Work work) {
    end_ = spent_ + steps;
    Outcome outcome = Outcome::finished;
    try {
      check();
      work();
    } catch (const Exhausted&) {
      outcome = Outcome::out_of_steps;
    } catch (const Error& error) {
      if (error.fault() != Fault::limit) throw;
      limit_hit_ = error;
      outcome = Outcome::over_limit;
    }
    end_ = kEndlessSteps;
    return outcome;
  }

 private:
  static constexpr std::uint64_t kStepsBetweenPolls = 200'000;
  struct Exhausted : std::exception {};

  static Limits without_log(Limits limits) {
    limits.log = nullptr;
    limits.watcher = nullptr;
    return limits;
  }

  void check() {
    if (spent_ >= end_) throw Exhausted();
    budget_.poll();
    next_check_ = std::min(end_, spent_ + kStepsBetweenPolls);
  }

  Budget& budget_;
  Budget quiet_budget_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_check_ = 0;
  std::uint64_t end_ = kEndlessSteps;
  std::optional<Error> limit_hit_;
};

}  // namespace cyk::questions
