#include "questions/comparison.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <iterator>

#include "grammar/builder.h"
#include "questions/brute_force.h"
#include "questions/proofs/inclusion.h"
#include "questions/proofs/regular.h"
#include "questions/search/fingerprints.h"
#include "questions/search/slices.h"
#include "support/oracle.h"
#include "transform/cnf.h"

namespace cyk::test {
namespace {

using questions::Comparison;

Comparison comparison_of(const Grammar& first, const Grammar& second,
                         const questions::SearchBounds& bounds = quick_bounds()) {
  Budget budget;
  return questions::compare(Parser(first), Parser(second), bounds, budget);
}

// Grammars that differ in one rule often have the same short words.
Grammar with_one_more_rule(const Grammar& grammar, std::mt19937& random) {
  GrammarBuilder builder = GrammarBuilder::with_symbols_of(grammar);
  for (const RuleId id : grammar.rules()) builder.add_rule(grammar.rule(id).head, grammar.rule(id).body);
  const Grammar source = random_grammar(random, {.rules = 1, .longest_body = 4});
  builder.add_rule(SymbolId(random() % 3), source.rule(RuleId(0)).body);
  return std::move(builder).build();
}

std::vector<std::string> differences(const Grammar& first, const Grammar& second, std::size_t max_length) {
  std::set<std::string> words;
  std::ranges::set_symmetric_difference(words_up_to(first, max_length), words_up_to(second, max_length),
                                        std::inserter(words, words.end()));
  return in_length_order(words);
}

// Two grammars, ready for one method to be tried alone.
struct Rivals {
  Rivals(const Grammar& first, const Grammar& second) : parsers{Parser(first), Parser(second)} {}

  Budget budget;
  questions::Effort effort{budget};
  std::array<Parser, 2> parsers;
  questions::Vocabulary vocabulary{{&parsers[0].alphabet(), &parsers[1].alphabet()}};
  questions::Language one{parsers[0], vocabulary};
  questions::Language other{parsers[1], vocabulary};
};

TEST(Comparison, EqualsBruteForceOnRandomGrammars) {
  constexpr std::size_t kLength = 6;
  std::mt19937 random(3);
  std::set<std::string> outcomes;
  for (std::size_t i = 0; i < 500; ++i) {
    const Grammar first = random_grammar(random, {.rules = 5 + i % 4});
    const Grammar second = i % 5 == 0 ? random_grammar(random) : with_one_more_rule(first, random);
    SCOPED_TRACE(show(first) + "  against  " + show(second));
    const std::vector<std::string> expected = differences(first, second, kLength);
    const Comparison result = comparison_of(first, second, quick_bounds(kLength));
    ASSERT_EQ(result.witness.has_value(), !expected.empty());
    outcomes.insert(result.proof ? result.proof->name : std::to_string(result.witness.has_value()));
    if (!result.witness) {
      ASSERT_EQ(result.checked_length, kLength);
      continue;
    }
    ASSERT_EQ(joined(result.witness->tokens), expected.front());
    ASSERT_TRUE(result.witness->is_shortest);
    ASSERT_EQ(result.only_in_first, Oracle(first, result.witness->tokens).accepted());
  }
  EXPECT_EQ(outcomes,
            (std::set<std::string>{"0", "1", "derivable-rules", "empty", "regular", "same-expressions", "same-rules"}));
}

TEST(Comparison, EachProofIsSoundAlone) {
  std::mt19937 random(4);
  std::size_t inclusions = 0;
  std::size_t same_expressions = 0;
  std::size_t regular_pairs = 0;
  for (std::size_t i = 0; i < 3000; ++i) {
    const Grammar second = random_grammar(random, {.rules = 5 + i % 3, .longest_body = 2 + i % 2});
    const Grammar first = with_one_more_rule(second, random);
    SCOPED_TRACE(show(first) + "  against  " + show(second));
    const std::vector<std::string> expected = differences(first, second, 6);
    Rivals rivals(first, second);
    ASSERT_TRUE(prove_inclusion(rivals.other, rivals.one, rivals.effort));
    if (prove_inclusion(rivals.one, rivals.other, rivals.effort)) {
      ++inclusions;
      ASSERT_TRUE(expected.empty());
    }
    if (have_same_expressions(rivals.one, rivals.other, rivals.effort)) {
      ++same_expressions;
      ASSERT_TRUE(expected.empty());
    }
    if (!is_regular_by_form(rivals.one) || !is_regular_by_form(rivals.other)) continue;
    ++regular_pairs;
    const auto word = regular_difference(rivals.one, rivals.other, rivals.effort);
    ASSERT_EQ(word && word->size() <= 6, !expected.empty());
    ASSERT_TRUE(expected.empty() || word->size() == expected.front().size());
  }
  EXPECT_GT(inclusions, 100U);
  EXPECT_GT(same_expressions, 100U);
  EXPECT_GT(regular_pairs, 100U);
}

TEST(Comparison, FingerprintsAndAutomataAreRightAlone) {
  std::mt19937 random(5);
  for (std::size_t i = 0; i < 200; ++i) {
    const Grammar first = random_grammar(random, {.rules = 7, .shortest_body = i % 2});
    const Grammar second = with_one_more_rule(first, random);
    SCOPED_TRACE(show(first) + "  against  " + show(second));
    const std::vector<std::string> expected = differences(first, second, 6);
    Rivals rivals(first, second);
    questions::SolidForm one(rivals.one, rivals.effort);
    questions::SolidForm other(rivals.other, rivals.effort);
    questions::Fingerprints fingerprints(one, other, rivals.effort);
    questions::Automata automata(rivals.effort);
    questions::Slices one_slices(one, automata);
    questions::Slices other_slices(other, automata);
    for (std::size_t length = 1; length <= 6; ++length) {
      one.reach(length);
      other.reach(length);
      const bool differ = std::ranges::count(expected, length, &std::string::size) > 0;
      ASSERT_EQ(one_slices.of(one.start(), length) != other_slices.of(other.start(), length), differ);
      if (fingerprints.agree(length)) {
        ASSERT_FALSE(differ);
      } else {
        ASSERT_TRUE(rivals.other.accepts(fingerprints.unequal_word(length, i % 3 == 0), rivals.budget));
      }
    }
  }
}

TEST(Comparison, FindsALongWitness) {
  std::string bounded;
  for (int n = 0; n < 30; ++n) bounded += fmt::format("N{} -> a N{} b | ; ", n, n + 1);
  bounded += "N30 -> ";
  const Comparison result = comparison_of(make_grammar("S -> a S b | "), make_grammar(bounded));
  EXPECT_EQ(joined(result.witness->tokens), std::string(31, 'a') + std::string(31, 'b'));
  EXPECT_TRUE(result.only_in_first);
  EXPECT_TRUE(result.witness->is_shortest);
}

TEST(Comparison, RandomPointsGoWhereAutomataCannot) {
  const Comparison result = comparison_of(typed("S -> aSa | bSb | cSc | D; D -> (D)D | ε"),
                                          typed("S -> aSa | bSb | cSc | X; X -> X(X) | ε"), quick_bounds(80));
  EXPECT_EQ(result.equivalent(), std::nullopt);
  EXPECT_EQ(result.checked_length, 80U);
  EXPECT_TRUE(result.used_random_points);
}

TEST(Comparison, ProvesWhatTeachersMeet) {
  const auto proof = [](const Grammar& first, const Grammar& second) {
    return comparison_of(first, second, {.max_length = 4, .steps = 100'000'000})
        .proof.value_or(questions::Proof())
        .name;
  };
  EXPECT_EQ(proof(typed("S -> aSb | ε"), typed("T -> ε | ab | aTb")), "derivable-rules");
  EXPECT_EQ(proof(typed("S -> aSb | aSc | d"), typed("S -> aX | d; X -> SY; Y -> b | c")), "derivable-rules");
  EXPECT_EQ(proof(typed("S -> aS | bS | ε"), typed("S -> SAB | ε; A -> Aa | ε; B -> bB | ε")), "regular");
  Budget budget;
  for (const char* text : {"E -> E+T | T; T -> T*F | F; F -> (E) | n", "S -> ASA | aB; A -> B | S; B -> b | ε"}) {
    EXPECT_EQ(proof(typed(text), to_cnf(typed(text), budget)), "derivable-rules") << text;
  }
  const Grammar sums = typed("E -> E+T | T; T -> T*F | F; F -> (E) | n");
  EXPECT_EQ(proof(sums, typed("S -> S+S | S*S | (S) | n")), "same-expressions");
  EXPECT_EQ(proof(sums, typed("E -> TX; X -> +E | ε; T -> FY; Y -> *FY | ε; F -> (E) | n")), "same-expressions");
  EXPECT_EQ(proof(typed("S -> SS | (S) | ε"), typed("S -> (S)S | ε")), "same-expressions");
}

TEST(Comparison, SaysWhenAWitnessMayNotBeTheShortest) {
  const std::string shared = "P -> aPa | bPb | cPc | dPd | PP | ε\n";
  const Comparison result = comparison_of(typed("S -> P | aa\n" + shared),
                                          typed("S -> P | aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaPb\nP -> aa\n" + shared));
  ASSERT_TRUE(result.witness);
  EXPECT_FALSE(result.witness->is_shortest);
  EXPECT_FALSE(result.only_in_first);
  EXPECT_LT(result.checked_length, 30U);
}

TEST(Comparison, RefinesTheLettersOfBothGrammars) {
  const Grammar digits = typed("s = 1*%x30-39\n", Format::abnf);
  EXPECT_EQ(comparison_of(digits, typed("root ::= ([0-4] | [5-9])+\n", Format::gbnf)).equivalent(), true);
  EXPECT_EQ(comparison_of(digits, typed("root ::= [0-9] [0-68-9]*\n", Format::gbnf)).witness->text, "07");
}

TEST(Comparison, BridgesWordsAndCodePoints) {
  const Grammar words = typed("E -> E + E | id");
  EXPECT_EQ(comparison_of(words, typed("root ::= \"id\" (\"+id\")*\n", Format::gbnf), quick_bounds(9)).equivalent(),
            true);
  const Comparison result = comparison_of(words, typed("root ::= \"id\" \"+id\"?\n", Format::gbnf));
  EXPECT_EQ(result.witness->text, "id + id + id");
}

TEST(Comparison, IgnoresWhiteSpaceAgainstAGrammarOverWords) {
  const Grammar words = typed("E -> E + E | id");
  const auto against = [&](std::string_view rules) { return comparison_of(words, typed(rules, Format::gbnf)); };
  EXPECT_EQ(against(R"(root ::= "id" (" + id")*)").equivalent(), true);
  EXPECT_EQ(against(R"(root ::= "id" ([ \t]* "+" [ \t]* "id")*)").equivalent(), true);
  EXPECT_EQ(against(R"(root ::= "id" (" + id")?)").witness->text, "id + id + id");
  const Comparison extra = against(R"(root ::= "id" (" +" [ x] "id")*)");
  EXPECT_EQ(extra.witness->text, "id +xid");
  EXPECT_FALSE(extra.only_in_first);
}

TEST(Comparison, KnowsThatATreebankGrammarReadsUnknownWords) {
  const auto with_classes = [](const std::string& rules) {
    return typed("#% word-classes <unk>\n" + rules, Format::nltk);
  };
  const Grammar any_word = with_classes("S -> '<unk>'");
  EXPECT_EQ(comparison_of(any_word, typed("S -> 'owl'", Format::nltk)).equivalent(), false);
  EXPECT_EQ(comparison_of(any_word, with_classes("S -> '<unk>' | 'owl'")).equivalent(), true);
  EXPECT_EQ(comparison_of(any_word, with_classes("S -> '<unk>'\nN -> 'owl'")).witness->text, "owl");
  const Comparison one_word = comparison_of(any_word, typed("S -> '<unk>'", Format::nltk), quick_bounds(5));
  EXPECT_EQ(one_word.equivalent(), std::nullopt);
  EXPECT_EQ(one_word.notes.size(), 1U);
  EXPECT_FALSE(one_word.limit);
}

TEST(Comparison, RefusesBytesAgainstCodePoints) {
  const Source source{"grammar", "s = %xE9\n"};
  EXPECT_THROW(comparison_of(read_grammar(source, {.format = Format::abnf, .bytes = true}).grammar,
                             typed(source.text, Format::abnf)),
               Error);
}

TEST(Comparison, SaysThatAWitnessLiesBeyondTheBound) {
  const Comparison result = comparison_of(typed("S -> aS | a"), typed("S -> a | aa | aaa"), quick_bounds(3));
  EXPECT_EQ(result.equivalent(), std::nullopt);
  EXPECT_EQ(result.notes, std::vector<std::string>{"there is a longer witness, of 4 tokens"});
}

TEST(Comparison, ProvesARenamingAtSight) {
  const Grammar sums = typed("E -> E+T | T; T -> (E) | n");
  EXPECT_EQ(comparison_of(sums, typed("T -> T+E | E; E -> (T) | n")).proof->name, "renamed-rules");
  EXPECT_EQ(comparison_of(sums, typed("T -> T+E | E; E -> (T) | m")).equivalent(), false);
}

// There is work for far fewer probes than rules, and the witness is too long for the exhaustive methods.
TEST(Comparison, ProbesTheNewRuleOfALargeGrammarInTime) {
  std::string rules;
  for (int n = 0; n < 1000; ++n)
    rules += fmt::format("N{} -> a N{} N{} | b N{} b | c ; ", n, (2 * n + 1) % 1000, (2 * n + 2) % 1000, n * 7 % 1000);
  const Grammar old = make_grammar(rules + "N999 -> b");
  const Grammar extended = make_grammar(rules + "N999 -> b | d d d d d d d d d d d d d d d d d d d d");
  EXPECT_EQ(comparison_of(old, extended).equivalent(), false);
  EXPECT_EQ(comparison_of(extended, old).equivalent(), false);
}

TEST(Comparison, CutsATerminalThatTheOtherGrammarCuts) {
  const Comparison same = comparison_of(typed("S -> 'aa' S | ε"), typed("S -> aaS | ε"));
  EXPECT_EQ(same.equivalent(), true);
  EXPECT_EQ(same.notes.size(), 1U);
  EXPECT_EQ(comparison_of(typed("S -> 'aa' S | ε"), typed("S -> aa | ε")).witness->text, "aa aa");
}

}  // namespace
}  // namespace cyk::test
