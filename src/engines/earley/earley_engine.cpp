#include "engines/earley/earley_engine.h"

#include "engines/earley/derivations.h"
#include "engines/earley/finder.h"
#include "engines/earley/first_tree.h"
#include "engines/earley/walk_count.h"
#include "forest/count.h"

namespace cyk {
namespace {

using earley::Automaton;

class EarleyChart : public Chart {
 public:
  EarleyChart(std::unique_ptr<Automaton> automaton, Verdict verdict, const Input& input, Budget& budget,
              earley::Impatience gives_up)
      : Chart(automaton->stepper().grammar().form()),
        automaton_(std::move(automaton)),
        verdict_(std::move(verdict)),
        input_(input),
        budget_(budget),
        gives_up_(std::move(gives_up)) {}

  Position length() const override {
    return accepted() ? static_cast<Position>(automaton_->path().size() - 1) : input_.size();
  }
  bool accepted() const override { return verdict_.accepted; }
  Verdict verdict() const override { return verdict_; }

  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    if (!derivations_) {
      auto found = std::make_unique<earley::Derivations>(*automaton_, budget_, gives_up_);
      found->explore(root());
      derivations_ = std::move(found);
    }
    derivations_->expand(node, limit, edges);
  }

  std::optional<FirstTree> first_tree(Budget& budget) const override {
    if (!accepted() || length() == 0) return std::nullopt;
    return earley::find_first_tree(*automaton_, budget, gives_up_);
  }

  Count count() const {
    std::optional<Count> walks;
    if (accepted() && length() > 0) walks = earley::count_walks(*automaton_, budget_, gives_up_);
    return walks ? std::move(*walks) : count_trees(*this, budget_);
  }

 private:
  std::unique_ptr<Automaton> automaton_;
  Verdict verdict_;
  const Input& input_;
  Budget& budget_;
  earley::Impatience gives_up_;
  mutable std::unique_ptr<earley::Derivations> derivations_;
};

std::unique_ptr<EarleyChart> make_chart(const earley::CornerGrammar& grammar, const Input& input, Budget& budget,
                                        earley::Impatience gives_up) {
  auto automaton = std::make_unique<Automaton>(grammar, earley::Purpose::parsing);
  automaton->charge_to(budget);
  automaton->expect_tokens(std::min<std::uint64_t>(input.source().text.size(), budget.available() / 32));
  std::optional<Verdict> verdict = automaton->run(input.cursor(), gives_up);
  if (!verdict) return nullptr;
  return std::make_unique<EarleyChart>(std::move(automaton), std::move(*verdict), input, budget, std::move(gives_up));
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

std::unique_ptr<Chart> EarleyEngine::chart(const Input& input, Budget& budget, earley::Impatience gives_up) const {
  return make_chart(grammar_, input, budget, std::move(gives_up));
}

std::optional<std::pair<Verdict, Count>> EarleyEngine::count(const Input& input, Budget& budget,
                                                             const earley::Impatience& gives_up) const {
  const std::unique_ptr<EarleyChart> parsed = make_chart(grammar_, input, budget, gives_up);
  if (!parsed) return std::nullopt;
  return std::pair(parsed->verdict(), parsed->count());
}

}  // namespace cyk
