#include "engines/earley/earley_engine.h"

#include "engines/earley/derivations.h"
#include "engines/earley/finder.h"
#include "engines/earley/first_tree.h"
#include "engines/earley/walk_count.h"
#include "forest/count.h"

namespace cyk {
namespace {

using earley::Automaton;

// Right recursion is taken to keep states from recurring once there are so many transitions and levels.
constexpr std::size_t kManyTransitions = 1 << 14;
constexpr std::size_t kMostTokensPerTransition = 16;
constexpr std::size_t kManyLevels = 64;

// An automaton that has read an input.
struct Recording {
  std::unique_ptr<Automaton> automaton;
  std::optional<Verdict> verdict;  // none if it gave up
};

Recording start_recording(const earley::CornerGrammar& grammar, Budget& budget) {
  Recording recording{std::make_unique<Automaton>(grammar, earley::Purpose::parsing)};
  recording.automaton->charge_to(budget);
  return recording;
}

// `gives_up` is copied, so that it sees each run from its start.
Recording record(const earley::CornerGrammar& grammar, const Input& input, Budget& budget,
                 const earley::Impatience& gives_up) {
  Recording recording = start_recording(grammar, budget);
  recording.verdict = recording.automaton->run(input.cursor(), earley::Impatience(gives_up));
  return recording;
}

bool is_slowed_by_right_recursion(Automaton& automaton, Position tokens) {
  return automaton.transitions().size() > std::max<std::size_t>(kManyTransitions, tokens / kMostTokensPerTransition) &&
         automaton.stepper().chain_count() > kManyLevels;
}

}  // namespace

// The path may be that of the looped grammar. What that cannot answer is asked of a second, plain one.
class EarleyEngine::PathChart : public Chart {
 public:
  PathChart(const earley::CornerGrammar& grammar, const earley::LoopedGrammar* loops, Recording recording,
            const Input& input, Budget& budget, earley::Impatience gives_up)
      : Chart(grammar.form()),
        grammar_(grammar),
        loops_(loops),
        automaton_(std::move(recording.automaton)),
        verdict_(std::move(*recording.verdict)),
        tokens_taken_(static_cast<Position>(automaton_->path().size() - 1)),
        input_(input),
        budget_(budget),
        gives_up_(std::move(gives_up)) {}

  Position length() const override { return accepted() ? tokens_taken_ : input_.size(); }
  bool accepted() const override { return verdict_.accepted; }
  Verdict verdict() const override { return verdict_; }

  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    if (!derivations_) {
      auto found = std::make_unique<earley::Derivations>(plain_automaton(), budget_, gives_up_);
      found->explore(root());
      derivations_ = std::move(found);
    }
    derivations_->expand(node, limit, edges);
  }

  std::optional<FirstTree> first_tree(Budget& budget) const override {
    if (!accepted() || length() == 0) return std::nullopt;
    if (loops_ != nullptr) {
      if (auto first = earley::find_first_tree(*automaton_, loops_, budget, gives_up_)) return first;
    }
    return earley::find_first_tree(plain_automaton(), nullptr, budget, gives_up_);
  }

  Count count() const {
    return accepted() && length() > 0 ? earley::count_walks(*automaton_, budget_, gives_up_)
                                      : count_trees(*this, budget_);
  }

 private:
  Automaton& plain_automaton() const {
    if (loops_ == nullptr) return *automaton_;
    budget_.log("earley: the levels of right recursion are needed after all");
    Recording plain = record(grammar_, input_, budget_, gives_up_);
    if (!plain.verdict) throw earley::Abandoned();
    loops_ = nullptr;
    automaton_ = std::move(plain.automaton);
    return *automaton_;
  }

  const earley::CornerGrammar& grammar_;
  mutable const earley::LoopedGrammar* loops_;
  mutable std::unique_ptr<Automaton> automaton_;
  Verdict verdict_;
  Position tokens_taken_;  // if it is accepted
  const Input& input_;
  Budget& budget_;
  earley::Impatience gives_up_;
  mutable std::unique_ptr<earley::Derivations> derivations_;
};

std::unique_ptr<EarleyEngine::PathChart> EarleyEngine::parse(const Input& input, Budget& budget,
                                                             earley::Impatience gives_up) const {
  const earley::LoopedGrammar* loops = nullptr;
  Recording recording = start_recording(grammar_, budget);
  const auto is_better_looped = [&](Position tokens) {
    if (!is_slowed_by_right_recursion(*recording.automaton, tokens)) return false;
    const auto& looped = loops_.get([&] { return earley::LoopedGrammar(grammar_.form(), grammar_.alphabet()); });
    if (looped.has_loops()) loops = &looped;
    return looped.has_loops();
  };
  try {
    recording.verdict = recording.automaton->run(input.cursor(), [&, gives_up](Position tokens, std::uint64_t work) {
      return (gives_up && gives_up(tokens, work)) || is_better_looped(tokens);
    });
  } catch (const earley::Abandoned&) {
    if (loops == nullptr) throw;
  }
  if (loops != nullptr) {
    budget.log("earley: right recursion is parsed as loops");
    recording = {};
    recording = record(loops->corners(), input, budget, gives_up);
  }
  if (!recording.verdict) return nullptr;
  return std::make_unique<PathChart>(grammar_, loops, std::move(recording), input, budget, std::move(gives_up));
}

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
  return parse(input, budget, std::move(gives_up));
}

std::optional<std::pair<Verdict, Count>> EarleyEngine::count(const Input& input, Budget& budget,
                                                             const earley::Impatience& gives_up) const {
  const std::unique_ptr<PathChart> parsed = parse(input, budget, gives_up);
  if (!parsed) return std::nullopt;
  return std::pair(parsed->verdict(), parsed->count());
}

}  // namespace cyk
