#include "engines/earley/earley_engine.h"

#include "engines/earley/derivations.h"
#include "engines/earley/finder.h"
#include "engines/earley/first_tree.h"

namespace cyk {
namespace {

using earley::Automaton;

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

  bool explore(const std::function<bool(std::uint64_t)>& gives_up) const {
    auto found = std::make_unique<earley::Derivations>(*automaton_, budget_);
    if (found->explore(root(), gives_up)) derivations_ = std::move(found);
    return derivations_ != nullptr;
  }

  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    if (!derivations_) explore({});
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

std::unique_ptr<EarleyChart> make_chart(const earley::CornerGrammar& grammar, const Input& input, Budget& budget,
                                        const earley::Impatience& gives_up) {
  auto automaton = std::make_unique<Automaton>(grammar, earley::Purpose::parsing);
  automaton->charge_to(budget);
  std::optional<Verdict> verdict = automaton->run(input.cursor(), gives_up);
  if (!verdict) return nullptr;
  return std::make_unique<EarleyChart>(std::move(automaton), std::move(*verdict), input, budget);
}

}  // namespace

std::optional<Verdict> EarleyEngine::check(const Input& input, Budget& budget,
                                           const earley::Impatience& gives_up) const {
  return recognizers_.lend(budget, [&](Automaton& automaton) { return automaton.run(input.cursor(), gives_up); });
}

bool EarleyEngine::find(const Input& input, Matches which, Budget& budget, const MatchVisitor& visit,
                        const earley::Impatience& gives_up) const {
  const earley::Finder& finder = finder_.get([&] { return earley::Finder(grammar_, recognizers_); });
  return finder.find(input.letters(), which, budget, visit, gives_up);
}

std::unique_ptr<Chart> EarleyEngine::chart(const Input& input, Budget& budget,
                                           const earley::Impatience& gives_up) const {
  return make_chart(grammar_, input, budget, gives_up);
}

std::unique_ptr<Chart> EarleyEngine::forest(const Input& input, Budget& budget,
                                            const earley::Impatience& gives_up) const {
  std::unique_ptr<EarleyChart> chart = make_chart(grammar_, input, budget, gives_up);
  if (!chart || !chart->accepted() || !gives_up) return chart;
  if (!chart->explore([&](std::uint64_t work) { return gives_up(chart->length(), work); })) return nullptr;
  return chart;
}

}  // namespace cyk
