// The semirings' laws, and the exact sums over cycles and empty rules.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "analysis/weight_sums.h"
#include "base/error.h"
#include "semiring/bound_semiring.h"
#include "semiring/linear_system.h"
#include "semiring/range_watch.h"
#include "support/grammars.h"

namespace cyk::test {
namespace {

template <class Semiring>
class SemiringLaws : public testing::Test {
 protected:
  static std::vector<double> samples() {
    std::vector<double> values;
    for (const double weight : {0.0, 1e-90, 1e-7, 0.3, 0.999, 1.0, 2.5, 1e40, kDiverges}) {
      values.push_back(Semiring::from_weight(weight));
    }
    return values;
  }

  static bool same(double left, double right) {
    return left == right || std::abs(Semiring::to_log(left) - Semiring::to_log(right)) < 1e-12;
  }
};
using Semirings = testing::Types<ViterbiSemiring, LogSemiring, RealSemiring>;
TYPED_TEST_SUITE(SemiringLaws, Semirings);

TYPED_TEST(SemiringLaws, HoldOnEveryTripleOfSamples) {
  const auto plus = TypeParam::plus;
  const auto times = TypeParam::times;
  for (const double a : this->samples()) {
    EXPECT_EQ(plus(a, TypeParam::kZero), a);
    EXPECT_EQ(times(a, TypeParam::kOne), a);
    EXPECT_EQ(times(a, TypeParam::kZero), TypeParam::kZero);
    EXPECT_TRUE(this->same(TypeParam::star(a), plus(TypeParam::kOne, times(a, TypeParam::star(a))))) << a;
    EXPECT_TRUE(this->same(TypeParam::from_log(TypeParam::to_log(a)), a)) << a;
    for (const double b : this->samples()) {
      EXPECT_EQ(plus(a, b), plus(b, a));
      EXPECT_EQ(times(a, b), times(b, a));
      for (const double c : this->samples()) {
        EXPECT_TRUE(this->same(plus(plus(a, b), c), plus(a, plus(b, c))) &&
                    this->same(times(times(a, b), c), times(a, times(b, c))) &&
                    this->same(times(a, plus(b, c)), plus(times(a, b), times(a, c))))
            << a << ' ' << b << ' ' << c;
      }
    }
  }
}

TYPED_TEST(SemiringLaws, LinearSystemsAgreeWithIteration) {
  using System = LinearSystem<TypeParam, SymbolId>;
  constexpr std::size_t kSize = 7;
  std::mt19937 random(1);
  Budget budget;
  for (int round = 0; round < 40; ++round) {
    typename System::Terms terms;
    for (int i = 0; i < 12; ++i) {
      const double weight = TypeParam::from_weight(0.02 * static_cast<double>(random() % 10));
      terms.push_back({SymbolId(random() % kSize), {SymbolId(random() % kSize), weight}});
    }
    const SymbolId source(random() % kSize);
    const typename System::Values zeros(kSize, TypeParam::kZero);
    auto given = zeros;
    given[source] = TypeParam::kOne;
    auto iterated = given;
    auto iterated_transposed = given;
    for (int step = 0; step < 100; ++step) {
      const auto before = std::exchange(iterated, given);
      const auto before_transposed = std::exchange(iterated_transposed, given);
      for (const auto& [row, term] : terms) {
        add_product<TypeParam>(iterated[row], term.weight, before[term.other]);
        add_product<TypeParam>(iterated_transposed[term.other], term.weight, before_transposed[row]);
      }
    }

    const System system(kSize, terms, budget);
    auto solved = given;
    auto transposed = given;
    auto spread = zeros;
    auto scratch = zeros;
    system.solve(solved);
    system.solve_transposed(transposed);
    system.spread(source, scratch, [&](SymbolId id, double value) { spread[id] = value; });
    EXPECT_TRUE(std::ranges::equal(solved, iterated, this->same));
    EXPECT_TRUE(std::ranges::equal(spread, iterated, this->same));
    EXPECT_TRUE(std::ranges::equal(transposed, iterated_transposed, this->same));
    EXPECT_EQ(scratch, zeros);
  }
}

TEST(BoundSemiring, RoundsUpAndSaturates) {
  for (const double log_weight : {0.0, -1e-9, -0.7, -1.0, -511.99}) {
    const double bound = BoundSemiring::to_log(BoundSemiring::from_log(log_weight));
    EXPECT_TRUE(log_weight <= bound && bound < log_weight + BoundSemiring::kQuantum) << log_weight;
  }
  for (const double log_weight : {-512.0, -1e9, kLogZero})
    EXPECT_EQ(BoundSemiring::from_log(log_weight), BoundSemiring::kZero);
}

TEST(RangeWatch, ASafeNumberIsZeroOrNearOne) {
  EXPECT_TRUE(in_safe_range(std::array{0.0, 1e-75, 1.0, 1e75}));
  for (const double number : {1e-76, 5e-324, 1e76, kDiverges, std::nan("")}) {
    EXPECT_FALSE(in_safe_range(std::array{1.0, number, 0.0})) << number;
  }
}

double empty_weight_of_start(std::string_view rules) {
  const Grammar grammar = make_grammar(rules);
  Budget budget;
  return empty_word_weights(grammar, budget)[grammar.start()];
}

double total_weight_of_start(std::string_view rules) {
  const Grammar grammar = make_grammar(rules);
  Budget budget;
  return total_weights(grammar, budget)[grammar.start()];
}

TEST(WeightSums, TheEmptyWordSolvesAPolynomial) {
  EXPECT_NEAR(empty_weight_of_start("A -> A A [0.6] | [0.4]"), 2.0 / 3, 1e-13);
  EXPECT_NEAR(empty_weight_of_start("A -> A A A [0.5] | [0.5]"), (std::sqrt(5) - 1) / 2, 1e-13);
  EXPECT_NEAR(empty_weight_of_start("A -> B B B B [0.5] | a [0.5] ; B -> [0.5] | b [0.5]"), 1.0 / 32, 1e-15);
  EXPECT_EQ(empty_weight_of_start("A -> A [1] | a [1]"), 0);
}

TEST(WeightSums, OnTheEdgeOfDivergence) {
  EXPECT_EQ(total_weight_of_start("S -> S S [0.5] | T [0.5] ; T -> T T [0.5] | a [0.1] | b [0.4]"), 1);
  EXPECT_NEAR(empty_weight_of_start("A -> A A [0.25] | [1]"), 2, 1e-6);
  EXPECT_NEAR(empty_weight_of_start("A -> A A [0.1] | [2.5]"), 5, 1e-6);
}

TEST(WeightSums, AnInconsistentGrammarWeighsLessThanOne) {
  EXPECT_NEAR(total_weight_of_start("S -> S S [0.75] | a [0.25]"), 1.0 / 3, 1e-13);
}

TEST(WeightSums, TinyWeightsDoNotUnderflowOnTheWay) {
  EXPECT_NEAR(empty_weight_of_start("S -> A A B B [1] ; A -> [1e-200] ; B -> [1e200]"), 1, 1e-12);
}

TEST(WeightSums, DivergenceIsAnErrorOnlyWhereItMatters) {
  EXPECT_THAT([] { empty_weight_of_start("A -> A A [0.6] | [0.6]"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("empty derivations of 'A'")));
  EXPECT_THROW(total_weight_of_start("S -> S [0.1] | T [0.9] | a [1] ; T -> S [1]"), Error);
  EXPECT_EQ(total_weight_of_start("S -> a [1] ; U -> U U [1] | a [1]"), 1);
}

}  // namespace
}  // namespace cyk::test
