// Grammars and words for tests, made without any of the readers.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/grammar.h"

namespace cyk::test {

using Word = std::vector<std::string>;

// From "S -> a S b | ; T -> t [0.5]": symbols between blanks, heads are the nonterminals, and nothing is the empty
// word.
Grammar make_grammar(std::string_view rules);
// The same notation back, for failure messages.
std::string show(const Grammar& grammar);

struct GrammarShape {
  std::size_t nonterminals = 3;  // A, B, C, ...
  std::size_t terminals = 2;     // a, b, ...
  std::size_t rules = 7;
  std::size_t shortest_body = 0;
  std::size_t longest_body = 3;
  bool weighted = false;  // each head's weights then sum to 1
};
Grammar random_grammar(std::mt19937& random, const GrammarShape& shape = {});

// Every grammar over A, B, a and b that has `rules` rules of at most two symbols, the first for A.
void for_each_small_grammar(std::size_t rules, const std::function<void(const Grammar&)>& visit);

// Over a, b, ...; shortest first.
std::vector<Word> all_words(std::size_t terminals, std::size_t max_length);
Word random_word(std::mt19937& random, std::size_t terminals, std::size_t length);
std::string show(const Word& word);

}  // namespace cyk::test
