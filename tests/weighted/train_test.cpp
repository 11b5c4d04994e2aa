#include "learning/train.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/grammars.h"

namespace cyk::test {
namespace {

ExpectedCounts count_words(const Grammar& grammar, std::span<const Word> words, std::size_t threads = 1) {
  const Parser parser(grammar);
  TrainingCorpus corpus;
  for (const Word& word : words) corpus.add(Input(parser.alphabet(), word).letters());
  Budget budget({.threads = threads});
  return expected_counts(parser, corpus, budget);
}

std::vector<double> rule_weights(const Grammar& grammar) {
  std::vector<double> weights;
  for (const RuleId rule : grammar.rules()) weights.push_back(grammar.rule(rule).weight);
  return weights;
}

TEST(Train, AnUnambiguousGrammarGetsRelativeFrequencies) {
  const Grammar grammar = make_grammar("S -> a S [0.1] | b [0.8] | U [0.1] ; U -> c [0.3] | d [0.7]");
  const ExpectedCounts counts = count_words(grammar, std::vector<Word>{{"b"}, {"a", "a", "a", "b"}, {"a"}, {"z"}});
  EXPECT_EQ(counts.parsed, 2U);
  EXPECT_EQ(counts.unparsed, 2U);
  EXPECT_EQ(counts.tokens, 5U);
  EXPECT_NEAR(counts.log_likelihood, std::log(0.8 * 0.001 * 0.8), 1e-12);
  const Grammar trained = without_unused_rules(reestimate(grammar, counts.rules));
  EXPECT_THAT(rule_weights(trained), testing::Pointwise(testing::DoubleNear(1e-12), {0.6, 0.4, 0.3, 0.7}));
}

TEST(Train, TheLikelihoodNeverFalls) {
  std::mt19937 random(11);
  const std::vector<Word> words = all_words(2, 4);
  int improved = 0;
  for (int i = 0; i < 40; ++i) {
    Grammar grammar = random_grammar(random, {.rules = 9, .weighted = true});
    ExpectedCounts before = count_words(grammar, words);
    for (int iteration = 0; iteration < 6; ++iteration) {
      grammar = reestimate(grammar, before.rules);
      const ExpectedCounts after = count_words(grammar, words);
      ASSERT_EQ(after.parsed, before.parsed) << show(grammar);
      ASSERT_GE(after.log_likelihood, before.log_likelihood - 1e-9) << show(grammar);
      improved += after.log_likelihood > before.log_likelihood + 1e-3;
      before = after;
    }
  }
  EXPECT_GT(improved, 50);
}

TEST(Train, CountsAddUpOverBatchesAndThreads) {
  const Grammar grammar = make_grammar("S -> S S [0.3] | a S [0.2] | a [0.3] | b [0.2]");
  const std::vector<Word> words = all_words(2, 5);
  const ExpectedCounts whole = count_words(grammar, words);
  ExpectedCounts parts;
  parts += count_words(grammar, std::span(words).first(20), 2);
  parts += count_words(grammar, std::span(words).subspan(20), 2);
  EXPECT_THAT(parts.rules, testing::Pointwise(testing::DoubleNear(1e-10), whole.rules));
  EXPECT_NEAR(parts.log_likelihood, whole.log_likelihood, 1e-10);
  EXPECT_EQ(parts.parsed, whole.parsed);
}

TEST(Train, StartsFromWeightsThatSumToAtMostOne) {
  EXPECT_FALSE(starting_grammar(make_grammar("S -> a [0.5] | b [0.25]")));
  EXPECT_THAT(rule_weights(*starting_grammar(make_grammar("S -> a [3] | b [1]"))), testing::ElementsAre(0.75, 0.25));
  EXPECT_THAT(rule_weights(*starting_grammar(make_grammar("S -> a | b"))), testing::ElementsAre(0.5, 0.5));
}

TEST(Train, RefusesCountsThatDoNotFit) {
  const Grammar grammar = make_grammar("S -> a [0.5] | b [0.5]");
  EXPECT_THROW(reestimate(grammar, std::vector{1.0}), Error);
  EXPECT_THROW(reestimate(grammar, std::vector{1.0, -1.0}), Error);
}

TEST(TrainingCorpus, GivesBackWhatItSpilledEveryTime) {
  constexpr std::size_t kSentences = 1500;
  TrainingCorpus corpus;
  for (std::size_t i = 0; i < kSentences; ++i) corpus.add(std::vector(i % 500, Letter(i)));
  for (int pass = 0; pass < 2; ++pass) {
    std::size_t next = 0;
    std::size_t batches = 0;
    corpus.for_each_batch([&](Sentences sentences) {
      ++batches;
      for (const std::span<const Letter> sentence : sentences) {
        EXPECT_TRUE(std::ranges::equal(sentence, std::vector(next % 500, Letter(next))));
        ++next;
      }
    });
    EXPECT_EQ(next, kSentences);
    EXPECT_GT(batches, 2U);
  }
}

}  // namespace
}  // namespace cyk::test
