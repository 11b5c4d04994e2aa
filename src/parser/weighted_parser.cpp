#include "parser/weighted_parser.h"

#include "engines/weighted/weighted_engine.h"
#include "forest/best_trees.h"
#include "forest/count.h"
#include "forest/weighted_forest.h"
#include "parser/span_posteriors.h"

namespace cyk {
namespace {

constexpr std::string_view kWeightedEngineRan = "engine: cyk over weights, which suits short or ambiguous inputs";

class MostProbableFirst final : public TreeSequence {
 public:
  MostProbableFirst(std::unique_ptr<ScoredForest> forest, const FormWeights<ViterbiSemiring>& weights,
                    std::function<bool()> is_infinite, Budget& budget)
      : forest_(std::move(forest)), trees_(*forest_, weights, budget), is_infinite_(std::move(is_infinite)) {}

  std::optional<Tree> next() override { return trees_.next(); }
  bool is_infinite() override { return is_infinite_(); }

 private:
  std::unique_ptr<ScoredForest> forest_;
  BestTrees trees_;
  std::function<bool()> is_infinite_;
};

}  // namespace

const WeightedParser& Parser::weighted(Budget&) const {
  if (!grammar_.traits().weighted) {
    throw Error(Fault::usage,
                "the grammar has no weights; end each alternative with one, as in S -> aS [0.4] | b [0.6]");
  }
  return weighted_.get([&] { return WeightedParser(*this); });
}

WeightedParser::WeightedParser(const Parser& parser)
    : parser_(parser), engine_(std::make_unique<WeightedEngine>(parser.form(), parser.alphabet())) {}

WeightedParser::~WeightedParser() = default;

// The weighted engine is far quicker for each edge than a pass over a forest, but it is never better than quadratic.
bool WeightedParser::suits_weighted_engine(const Input& input, Budget& budget) const {
  constexpr Position kProbeLength = 96;
  constexpr double kLeastSplitsPerToken = 4;
  if (parser_.engine() != Engine::automatic && parser_.engine() != Engine::cyk) return false;
  if (input.size() == 0) return false;
  if (input.size() <= kLongestUnprobedInput || parser_.engine() == Engine::cyk) return true;
  if (input.size() > kLongestDenseInput) return false;
  const Position last = input.size() - kProbeLength;
  return std::ranges::any_of(std::array{Position{0}, last / 2, last}, [&](Position first) {
    const std::span<const Letter> probe = input.letters().subspan(first, kProbeLength);
    return engine_->splits_per_token(probe, budget).value_or(0) >= kLeastSplitsPerToken;
  });
}

Parse WeightedParser::parse(const Input& input, Budget& budget) const {
  const FormWeights<ViterbiSemiring>& weights = engine_->best_weights(budget);
  Parse parse;
  std::optional<std::unique_ptr<ScoredForest>> forest;
  if (suits_weighted_engine(input, budget)) forest = engine_->best_forest(input.letters(), budget);
  if (forest) {
    budget.log(kWeightedEngineRan);
    parse.verdict = *forest ? Verdict{.accepted = true} : parser_.check(input, budget);
  } else {
    parse.chart = parser_.chart(input, budget);
    parse.verdict = parse.chart->verdict();
    if (parse.verdict.accepted) forest = score_forest(*parse.chart, weights, budget);
  }
  if (!parse.verdict.accepted) return parse;
  const auto is_infinite = [&parser = parser_, chart = parse.chart.get(), &input, &budget] {
    return has_infinitely_many_trees(chart != nullptr ? *chart : *parser.chart(input, budget), budget);
  };
  parse.trees = std::make_unique<MostProbableFirst>(std::move(*forest), weights, is_infinite, budget);
  return parse;
}

double WeightedParser::sum(const Input& input, const Expectations& expectations, Verdict* verdict,
                           Budget& budget) const {
  if (suits_weighted_engine(input, budget)) {
    if (const std::optional<double> log_prob = engine_->sum(input.letters(), expectations, budget)) {
      budget.log(kWeightedEngineRan);
      if (verdict != nullptr)
        *verdict = *log_prob != kLogZero ? Verdict{.accepted = true} : parser_.check(input, budget);
      return *log_prob;
    }
  }
  const std::unique_ptr<Chart> chart = parser_.chart(input, budget);
  if (verdict != nullptr) *verdict = chart->verdict();
  return chart->accepted() ? sum_forest(*chart, engine_->log_weights(budget), expectations, budget) : kLogZero;
}

Score WeightedParser::score(const Input& input, Budget& budget) const {
  Score score{};
  score.log_prob = sum(input, {}, &score.verdict, budget);
  return score;
}

Score WeightedParser::score_with_spans(const Input& input, double least_posterior, Budget& budget) const {
  Score score{};
  const SpanLabels& labels = span_labels_.get([&] { return SpanLabels(parser_.grammar()); });
  ExpectedNodes expected(labels.least_count(least_posterior), budget);
  score.log_prob = sum(input, {.nodes = &expected}, &score.verdict, budget);
  score.spans = labels.posteriors(expected, least_posterior, engine_->log_weights(budget), budget);
  return score;
}

std::vector<double> WeightedParser::prefix_log_probs(const Input& input, Budget& budget) const {
  budget.log("prefix probabilities: the weighted engine, as only it keeps the beginnings of other sentences");
  return engine_->prefix_weights(input.letters(), budget);
}

double WeightedParser::add_expected_counts(const Input& input, std::span<double> counts, Budget& budget) const {
  return sum(input, {.rule_counts = counts}, nullptr, budget);
}

}  // namespace cyk
