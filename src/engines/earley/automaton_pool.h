// Recognizers that wait between inputs, so that the steps cached for one speed up the next.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "engines/earley/automaton.h"

namespace cyk::earley {

// Thread-safe. It holds at most one automaton for each thread that has used it at once.
class AutomatonPool {
 public:
  AutomatonPool(const CornerGrammar& grammar, Anchoring anchoring) : grammar_(grammar), anchoring_(anchoring) {}

  // What `use` gives with an automaton that charges to `budget`. If it throws, that automaton is dropped.
  template <class Use>
  auto lend(Budget& budget, Use use) const {
    std::unique_ptr<Automaton> automaton = take();
    automaton->charge_to(budget);
    auto result = use(*automaton);
    automaton->release();
    // Under a limit of the user's, one input must not pay for what another has left.
    if (automaton->bytes() <= kMostIdleBytes && budget.limits().max_memory == 0) {
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(automaton));
    }
    return result;
  }

 private:
  static constexpr std::size_t kMostIdleBytes = std::size_t{32} << 20;

  std::unique_ptr<Automaton> take() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Automaton>(grammar_, Purpose::recognition, anchoring_);
    std::unique_ptr<Automaton> automaton = std::move(idle_.back());
    idle_.pop_back();
    return automaton;
  }

  const CornerGrammar& grammar_;
  Anchoring anchoring_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Automaton>> idle_;
};

}  // namespace cyk::earley
