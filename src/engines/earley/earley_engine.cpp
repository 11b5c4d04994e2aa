#include "engines/earley/earley_engine.h"

#include "engines/earley/derivations.h"
#include "engines/earley/first_tree.h"

namespace cyk {
namespace {

using earley::Automaton;

// An automaton that has grown past this is not kept for the next input.
constexpr std::size_t kMostIdleBytes = std::size_t{32} << 20;

class EarleyChart : public Chart {
 public:
  EarleyChart(std::unique_ptr<Automaton> automaton, Verdict verdict, const Input& input, Budget& budget)
      : Chart(automaton->stepper().grammar().form()),
        automaton_(std::move(automaton)),
        verdict_(std::move(verdict)),
        input_(input),
        budget_(budget) {}

  Position length() const override {
    return accepted() ? static_cast<Position>(automaton_->path().size() - 1) : input_.size();
  }
  bool accepted() const override { return verdict_.accepted; }
  Verdict verdict() const override { return verdict_; }

  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    if (!derivations_) {
      auto found = std::make_unique<earley::Derivations>(*automaton_, budget_);
      if (length() > 0) found->origins(length(), found->target_of(found->completion_of(root())));
      derivations_ = std::move(found);
    }
    derivations_->expand(node, limit, edges);
  }

  std::optional<FirstTree> first_tree(Budget& budget) const override {
    if (!accepted() || length() == 0) return std::nullopt;
    return earley::find_first_tree(*automaton_, budget);
  }

 private:
  std::unique_ptr<Automaton> automaton_;
  Verdict verdict_;
  const Input& input_;
  Budget& budget_;
  mutable std::unique_ptr<earley::Derivations> derivations_;
};

}  // namespace

std::unique_ptr<Automaton> EarleyEngine::borrow_automaton() const {
  const std::scoped_lock lock(mutex_);
  if (idle_automata_.empty()) return std::make_unique<Automaton>(grammar_, earley::Purpose::recognition);
  std::unique_ptr<Automaton> automaton = std::move(idle_automata_.back());
  idle_automata_.pop_back();
  return automaton;
}

std::optional<Verdict> EarleyEngine::check(const Input& input, Budget& budget,
                                           const earley::Impatience& gives_up) const {
  std::unique_ptr<Automaton> automaton = borrow_automaton();
  automaton->charge_to(budget);
  std::optional<Verdict> verdict = automaton->run(input, gives_up);
  automaton->release();
  // Under a limit of the user's, one input must not pay for another.
  if (automaton->bytes() <= kMostIdleBytes && budget.limits().max_memory == 0) {
    const std::scoped_lock lock(mutex_);
    idle_automata_.push_back(std::move(automaton));
  }
  return verdict;
}

std::unique_ptr<Chart> EarleyEngine::chart(const Input& input, Budget& budget,
                                           const earley::Impatience& gives_up) const {
  auto automaton = std::make_unique<Automaton>(grammar_, earley::Purpose::parsing);
  automaton->charge_to(budget);
  std::optional<Verdict> verdict = automaton->run(input, gives_up);
  if (!verdict) return nullptr;
  return std::make_unique<EarleyChart>(std::move(automaton), std::move(*verdict), input, budget);
}

}  // namespace cyk
