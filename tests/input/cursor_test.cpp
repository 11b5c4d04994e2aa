#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "grammar/builder.h"
#include "input/input.h"
#include "input/textbook_cutter.h"
#include "input/token_scanner.h"

namespace cyk::test {
namespace {

std::string random_text(std::mt19937& random, const std::vector<std::string>& samples, std::size_t count) {
  std::string text;
  while (count-- > 0) text += samples[random() % samples.size()];
  return text;
}

// Compares the cursor, with extents and without, to cutting one chunk at a time.
void expect_cut_as_chunks(const Alphabet& alphabet, std::string_view text) {
  std::vector<TextbookCutter::Cut> cuts;
  for (const std::string_view chunk : split_words(text)) {
    const std::size_t begin = chunk.data() - text.data();
    if (alphabet.tokenization() == Tokenization::words) {
      cuts.push_back({begin, begin + chunk.size(), alphabet.grammar().find_terminal(chunk)});
    } else {
      alphabet.textbook_cutter().cut(text.substr(0, begin + chunk.size()), begin, text.size(), cuts);
    }
  }
  const Input input(alphabet, text);
  ASSERT_EQ(input.size(), cuts.size());
  for (Position i = 0; i < cuts.size(); ++i) {
    ASSERT_EQ(input.letters()[i], alphabet.letter_of_terminal(cuts[i].terminal)) << i;
    ASSERT_EQ(input.token(i).data(), text.data() + cuts[i].begin) << i;
    ASSERT_EQ(input.token(i).size(), cuts[i].end - cuts[i].begin) << i;
  }
  TokenScanner scanner(input);
  for (Position first = 0, count = 1; first + count <= cuts.size(); first += count, count = count * 7 % 9001) {
    const std::string_view taken = scanner.take(count);
    ASSERT_EQ(taken.data(), text.data() + cuts[first].begin) << first;
    ASSERT_EQ(taken.size(), cuts[first + count - 1].end - cuts[first].begin) << first;
  }
}

Grammar grammar_of(const std::vector<std::string>& terminals, Tokenization tokenization) {
  GrammarBuilder builder({.tokenization = tokenization});
  const SymbolId start = builder.nonterminal("S");
  for (const std::string& name : terminals) builder.add_rule(start, std::vector{builder.terminal(name)});
  builder.set_start(start);
  return std::move(builder).build();
}

TEST(Cursor, CutsLongTextsAsShortOnes) {
  const std::vector<std::string> terminals{"a", "b", "+", "++", "é", "fifteen_letters", "fifteen_letters!"};
  const std::vector<std::string> plain{"a",    "b",  "+",   "fifteen_letters", "!", {'\0'}, " ", " ", " ",
                                       "\r\n", "\t", "\x1F"};
  std::vector<std::string> mixed;
  while (mixed.size() < 100) mixed.insert(mixed.end(), plain.begin(), plain.end());
  mixed.insert(mixed.end(), {"é", "\u00A0", "\u2003"});
  std::mt19937 random(1);
  for (const Tokenization tokenization : {Tokenization::words, Tokenization::textbook}) {
    const Grammar grammar = grammar_of(terminals, tokenization);
    const Alphabet alphabet(grammar);
    for (const std::size_t count : {0, 1, 20, 21, 22, 40, 300, 40000}) {
      expect_cut_as_chunks(alphabet, random_text(random, plain, count));
      expect_cut_as_chunks(alphabet, random_text(random, mixed, count));
    }
    const std::string run = random_text(random, {"a", "b"}, 9000);
    for (const char* between : {" ", "++", " + ", "x", "é"}) {
      expect_cut_as_chunks(alphabet, std::string("b ").append(run).append(between).append(run));
    }
  }
}

}  // namespace
}  // namespace cyk::test
