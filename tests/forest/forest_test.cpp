#include <gtest/gtest.h>

#include <set>

#include "forest/count.h"
#include "forest/ordered_trees.h"
#include "support/oracle.h"

namespace cyk::test {
namespace {

// A chart that needs no engine: the oracle says what the user's symbols derive.
class OracleChart : public Chart {
 public:
  OracleChart(const BinaryForm& form, const Word& word)
      : Chart(form), oracle(form.grammar(), word), length_(static_cast<Position>(word.size())) {}

  Position length() const override { return length_; }
  bool accepted() const override { return oracle.accepted(); }
  Verdict verdict() const override { return oracle.verdict(); }

  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    for (const BinaryRuleId id : form().rules_of(node.symbol)) {
      for (Edge edge{id, node.end + 1}; edge.split-- > node.start && limit > 0;) {
        const BinaryRule& rule = form().rule(id);
        if (!derives(left_child(rule, node, edge)) || !derives(right_child(rule, node, edge))) continue;
        edges.push_back(edge);
        --limit;
      }
    }
  }

  Oracle oracle;

 private:
  bool derives(Node node) const {
    if (!node.symbol.valid()) return node.start == node.end;
    if (!form().is_prefix(node.symbol)) return oracle.derives(node.symbol, node.start, node.end);
    std::vector<Edge> edges;
    expand(node, 1, edges);
    return !edges.empty();
  }

  Position length_;
};

TEST(Forest, CountsAndOrdersAsBruteForceDoes) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const Grammar grammar = random_grammar(random);
    const BinaryForm form(grammar);
    for (const Word& word : all_words(2, 4)) {
      const OracleChart chart(form, word);
      ASSERT_EQ(disagreement(chart, chart.oracle), "") << show(grammar) << " on " << show(word);
    }
  }
}

TEST(Forest, GivesEveryTreeOnce) {
  const Grammar grammar = make_grammar("S -> S S | A S A | a ; A -> a |  b");
  const BinaryForm form(grammar);
  const OracleChart chart(form, Word(7, "a"));
  Budget budget;
  OrderedTrees trees(chart, budget);
  for (const Tree& tree : chart.oracle.trees(100000)) ASSERT_EQ(trees.next(), tree);
  EXPECT_FALSE(trees.next());
  EXPECT_FALSE(trees.next());
}

TEST(Forest, InfinitelyManyTreesKeepComingAndDiffer) {
  for (const char* rules : {"S -> S | a", "S -> S S | a |", "S -> A a ; A -> B | ; B -> A A A"}) {
    const Grammar grammar = make_grammar(rules);
    const BinaryForm form(grammar);
    const OracleChart chart(form, {"a"});
    Budget budget;
    OrderedTrees trees(chart, budget);
    EXPECT_TRUE(trees.is_infinite());
    std::set<std::vector<RuleId>> seen;
    while (seen.size() < 60) ASSERT_TRUE(seen.insert(trees.next().value().rules).second) << rules;
  }
}

TEST(Forest, AKnotOfUnitRulesHasNoDeadEnds) {
  std::string rules = "S -> N0 | a";
  for (int from = 0; from < 30; ++from) {
    rules += " ; N" + std::to_string(from) + " -> S";
    for (int to = 0; to < 30; ++to) rules += " | N" + std::to_string(to);
  }
  const Grammar grammar = make_grammar(rules);
  const BinaryForm form(grammar);
  const OracleChart chart(form, {"a"});
  Budget budget;
  EXPECT_EQ(OrderedTrees(chart, budget).next(), Tree{{RuleId(1)}});
}

TEST(Forest, CountsPastAMachineWord) {
  const Grammar grammar = make_grammar("S -> S S | a");
  const BinaryForm form(grammar);
  Budget budget;
  EXPECT_EQ(count_trees(OracleChart(form, Word(51, "a")), budget).to_string(), "1978261657756160653623774456");
}

}  // namespace
}  // namespace cyk::test
