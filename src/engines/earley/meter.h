// Counts the engine's work, for the planner, and polls as it mounts up.
#pragma once

#include <cstdint>
#include <functional>

namespace cyk::earley {

class Meter {
 public:
  // In units of a few nanoseconds: a rule tried, an item read or compared.
  std::uint64_t work() const { return work_; }

  void add(std::uint64_t work) {
    work_ += work;
    if (work_ < next_poll_) return;
    next_poll_ = work_ + kWorkBetweenPolls;
    poll();
  }

  // Called every few microseconds of work, even inside a step. It may throw.
  std::function<void()> poll;

 private:
  static constexpr std::uint64_t kWorkBetweenPolls = 1 << 13;

  std::uint64_t work_ = 0;
  std::uint64_t next_poll_ = kWorkBetweenPolls;
};

}  // namespace cyk::earley
