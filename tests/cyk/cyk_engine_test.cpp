#include "engines/cyk/cyk_engine.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cyk/prepared.h"
#include "formats/formats.h"
#include "kernels/dispatch.h"
#include "support/oracle.h"

namespace cyk::test {
namespace {

std::string table_disagreement(const TableChart& chart, const Oracle& oracle) {
  for (const SymbolId symbol : chart.form().grammar().symbols()) {
    for (Position start = 0; start <= chart.length(); ++start) {
      for (Position end = start; end <= chart.length(); ++end) {
        if (chart.derives(symbol, start, end) == oracle.derives(symbol, start, end)) continue;
        return fmt::format("symbol {} from {} to {}", symbol.value, start, end);
      }
    }
  }
  return "";
}

// The tiled table on each SIMD target, and the one in rows.
template <class Visit>
void for_each_chart(const Prepared& prepared, const Word& word, Visit visit) {
  const Input input(prepared.alphabet, word);
  Budget budget;
  visit(*prepared.engine.chart(input, budget, TableLayout::rows), "rows");
  for (const SimdTarget target : supported_simd_targets()) {
    const ForcedSimdTarget forced(target);
    visit(*prepared.engine.chart(input, budget, TableLayout::tiles), name_of(target));
  }
}

void expect_all_as_oracle(const Prepared& prepared, const Word& word) {
  const Oracle oracle(prepared.grammar, word);
  for_each_chart(prepared, word, [&](const TableChart& chart, std::string_view layout) {
    ASSERT_EQ(table_disagreement(chart, oracle) + disagreement(chart, oracle), "")
        << layout << ": " << show(prepared.grammar) << " on " << show(word);
  });
}

void expect_table_as_oracle(const Prepared& prepared, const Word& word) {
  const Oracle oracle(prepared.grammar, word);
  for_each_chart(prepared, word, [&](const TableChart& chart, std::string_view layout) {
    ASSERT_EQ(table_disagreement(chart, oracle), "")
        << layout << ": " << show(prepared.grammar) << " on " << show(word);
  });
}

// Every bit of the table, the verdict, and the edges of some nodes.
std::vector<std::uint64_t> contents(const TableChart& chart) {
  const Verdict verdict = chart.verdict();
  std::vector<std::uint64_t> words{verdict.accepted, verdict.valid_prefix, verdict.end_expected};
  for (const SymbolId terminal : verdict.expected) words.push_back(terminal.value);
  std::vector<Edge> edges;
  for (const SymbolId symbol : chart.form().symbols()) {
    if (chart.form().is_terminal(symbol)) continue;
    for (Position start = 0; start < chart.length(); ++start) {
      std::uint64_t hash = 0;
      for (std::size_t word = start / 64, last = chart.length() / 64; word <= last; ++word) {
        hash = hash_mix(hash, chart.ends(symbol, start, word));
      }
      words.push_back(hash);
    }
    for (Position margin = 0; margin < chart.length() / 2; margin = margin * 3 + 1) {
      chart.expand({symbol, margin, chart.length() - margin / 2}, margin % 2 == 0 ? 3 : 200, edges);
    }
  }
  for (const Edge edge : edges) words.push_back(std::uint64_t{edge.rule.value} << 32 | edge.split);
  return words;
}

// The oracle is too slow for many inputs this long. It vouches for the rows, which share no filling code with tiles.
void expect_tiles_as_rows(const Prepared& prepared, const Word& word) {
  std::vector<std::uint64_t> in_rows;
  for_each_chart(prepared, word, [&](const TableChart& chart, std::string_view layout) {
    if (layout == "rows") {
      in_rows = contents(chart);
    } else {
      ASSERT_TRUE(contents(chart) == in_rows) << layout << ": " << show(prepared.grammar) << " on " << show(word);
    }
  });
}

constexpr std::array kDenseGrammars{
    "S -> A B | B C ; A -> B A | a ; B -> C C | b ; C -> A B | a",
    "S -> S S | a S b | b S a | ",                                      // sparse cells
    "M -> M M | S M | M S | a ; S -> S S | a S b | b S a | a b | b a",  // nested rows
    "S -> A B | B A ; A -> C A C | a ; B -> C B C | b ; C -> a | b",    // no row repeats
    "S -> S a | S b | T ; T -> b T | U ; U -> S | a U a | b U b | ",    // chains, and a cycle of units
};

TEST(CykEngine, AgreesWithBruteForceOnEverySmallGrammar) {
  for_each_small_grammar(2, [](const Grammar& grammar) {
    const Prepared prepared(grammar);
    for (const Word& word : all_words(2, 3)) ASSERT_NO_FATAL_FAILURE(expect_all_as_oracle(prepared, word));
  });
}

TEST(CykEngine, AgreesWithBruteForceOnRandomGrammars) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const Prepared prepared(random_grammar(random, {.rules = 8, .longest_body = 4}));
    for (std::size_t length = 0; length < 8; ++length) {
      // Half the time there is a third token, which the grammar lacks.
      ASSERT_NO_FATAL_FAILURE(expect_all_as_oracle(prepared, random_word(random, 2 + round % 2, length)));
    }
  }
}

TEST(CykEngine, AgreesWithBruteForceAroundTheEdgesOfWords) {
  std::mt19937 random(2);
  for (const std::size_t length : {62, 63, 64, 65, 127, 128, 129}) {
    for (const char* rules : {kDenseGrammars[0], kDenseGrammars[1]}) {
      expect_table_as_oracle(Prepared(make_grammar(rules)), random_word(random, 2, length));
    }
  }
}

TEST(CykEngine, AgreesWithBruteForceAcrossATileEdge) {
  std::mt19937 random(3);
  expect_table_as_oracle(Prepared(make_grammar("S -> S T | a ; T -> S S | b")), random_word(random, 2, 520));
}

TEST(CykEngine, TilesAgreeWithRowsAroundTheirEdges) {
  std::mt19937 random(4);
  for (const char* rules : kDenseGrammars) {
    const Prepared prepared(make_grammar(rules));
    for (const std::size_t length : {510, 511, 512, 513, 1023, 1024, 1025}) {
      ASSERT_NO_FATAL_FAILURE(expect_tiles_as_rows(prepared, random_word(random, 2, length)));
    }
    ASSERT_NO_FATAL_FAILURE(expect_tiles_as_rows(prepared, random_word(random, 2, 1600)));
  }
}

TEST(CykEngine, TilesAgreeWithRowsOnRandomGrammars) {
  std::mt19937 random(5);
  for (std::size_t round = 0; round < 40; ++round) {
    const GrammarShape shape{.nonterminals = 3 + round % 4, .rules = 10 + round % 7, .shortest_body = round % 2};
    const Prepared prepared(random_grammar(random, shape));
    ASSERT_NO_FATAL_FAILURE(expect_tiles_as_rows(prepared, random_word(random, 2, round % 8 == 0 ? 1100 : 600)));
  }
}

TEST(CykEngine, TilesAgreeWithRowsOnManySymbols) {
  std::mt19937 random(7);
  for (int round = 0; round < 4; ++round) {
    const GrammarShape shape{.nonterminals = 16, .rules = 64, .shortest_body = 1, .longest_body = 2};
    ASSERT_NO_FATAL_FAILURE(
        expect_tiles_as_rows(Prepared(random_grammar(random, shape)), random_word(random, 2, 1100)));
  }
}

TEST(CykEngine, LetsATokenMatchSeveralTerminals) {
  const Source source{"overlap.abnf", "s = s s / %x61-62 s %x62-63 / t\nt = %x61 / %x63-64\n"};
  const Prepared prepared(read_grammar(source).grammar);
  for (const Word& word : all_words(4, 4)) ASSERT_NO_FATAL_FAILURE(expect_all_as_oracle(prepared, word));
  std::mt19937 random(8);
  expect_tiles_as_rows(prepared, random_word(random, 4, 1030));
}

TEST(CykEngine, FindsTheErrorAtAnyPosition) {
  const Prepared prepared(make_grammar("S -> S P | P ; P -> a S b | a b | c"));
  const SymbolId a = prepared.grammar.find_terminal("a");
  const SymbolId c = prepared.grammar.find_terminal("c");
  for (const Position position : {2, 63, 64, 65, 511, 512, 513, 1024}) {
    Word word(position + 70, "c");
    word.front() = "a";
    word[position / 2] = "b";
    word[position] = "b";
    for_each_chart(prepared, word, [&](const TableChart& chart, std::string_view layout) {
      EXPECT_EQ(chart.verdict(), (Verdict{false, position, {a, c}, true})) << layout << " at " << position;
    });
  }
}

TEST(CykEngine, ThreadsChangeNothing) {
  std::mt19937 random(6);
  const Prepared prepared(make_grammar(kDenseGrammars[2]));
  const Input input(prepared.alphabet, random_word(random, 2, 3000));
  Budget one({.threads = 1});
  Budget four({.threads = 4});
  EXPECT_TRUE(contents(*prepared.engine.chart(input, one)) == contents(*prepared.engine.chart(input, four)));
}

TEST(CykEngine, RefusesATableThatMightNotFit) {
  const Prepared prepared(make_grammar("S -> S S | a"));
  const Input input(prepared.alphabet, Word(20'000, "a"));
  for (const TableLayout layout : {TableLayout::rows, TableLayout::tiles}) {
    Budget budget({.max_memory = 20'000 * 20'000 / 16});
    EXPECT_THAT([&] { prepared.engine.chart(input, budget, layout); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("--max-memory")));
  }
  Budget enough({.max_memory = prepared.engine.table_bytes(input.size()), .threads = 1});
  EXPECT_TRUE(prepared.engine.chart(input, enough)->accepted());
}

TEST(CykEngine, StopsWhenTimeIsUp) {
  const Prepared prepared(make_grammar("S -> S S | a"));
  const Input input(prepared.alphabet, Word(2000, "a"));
  for (const TableLayout layout : {TableLayout::rows, TableLayout::tiles}) {
    Budget budget({.timeout = 1e-9});
    EXPECT_THROW(prepared.engine.chart(input, budget, layout), Error);
  }
}

}  // namespace
}  // namespace cyk::test
