// The two halves of a training step.
#include "bridge.h"
#include "learning/train.h"

namespace cyk::v1 {
namespace {

cyk::ExpectedCounts core_counts(const ExpectedCounts& counts) {
  return {counts.of_rules, counts.log_likelihood, counts.parsed, counts.unparsed};
}

ExpectedCounts public_counts(cyk::ExpectedCounts counts) {
  return {std::move(counts.rules), counts.log_likelihood, counts.parsed, counts.unparsed};
}

}  // namespace

ExpectedCounts& ExpectedCounts::operator+=(const ExpectedCounts& more) {
  return *this = guarded([&] { return public_counts(std::move(core_counts(*this) += core_counts(more))); });
}

Grammar Grammar::ready_for_training() const {
  return guarded([&] {
    std::optional<cyk::Grammar> start = starting_grammar(data_->parser->grammar());
    return start ? publish(std::move(*start)) : *this;
  });
}

ExpectedCounts Parser::expected_counts(std::span<const Input> inputs) const {
  return guarded([&] {
    TrainingCorpus corpus;
    for (const Input& input : inputs) corpus.add(data_->cut(input).letters());
    Budget budget(data_->limits);
    cyk::ExpectedCounts counts = cyk::expected_counts(*data_->parser, corpus, budget);
    counts.rules.resize(data_->parser->grammar().rule_count());
    return public_counts(std::move(counts));
  });
}

Grammar Parser::reestimate(const ExpectedCounts& counts) const {
  return guarded([&] {
    const cyk::Grammar& grammar = data_->parser->grammar();
    if (counts.of_rules.size() != grammar.rule_count()) {
      throw cyk::Error(Fault::usage, "the counts are another grammar's");
    }
    return publish(without_unused_rules(cyk::reestimate(grammar, counts.of_rules)));
  });
}

}  // namespace cyk::v1
