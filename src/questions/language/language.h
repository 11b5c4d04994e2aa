// One grammar as the questions see it: over a shared vocabulary, and with only the rules that some sentence uses.
#pragma once

#include <span>
#include <vector>

#include "analysis/shortest.h"
#include "parser/parser.h"
#include "questions/language/effort.h"
#include "questions/language/vocabulary.h"

namespace cyk::questions {

// No question builds a longer sentence, in tokens.
constexpr std::size_t kMaxSentenceLength = 100'000;

// Immutable. It refers to the parser and the vocabulary.
class Language {
 public:
  Language(const Parser& parser, const Vocabulary& vocabulary);
  Language(const Language&) = delete;
  Language& operator=(const Language&) = delete;

  const Parser& parser() const { return parser_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  // Its symbols have the ids of the parser's grammar, but its rules do not.
  const Grammar& grammar() const { return grammar_; }
  const BinaryForm& form() const { return form_; }
  const ShortestWords& shortest() const { return shortest_; }
  const ShortestContexts& contexts() const { return contexts_; }

  bool is_empty() const { return grammar_.rule_count() == 0; }
  // Ascending.
  std::span<const SharedLetter> letters(SymbolId terminal) const { return letters_[terminal]; }
  // Where each symbol stands on a right side.
  Groups<SymbolId, ShortestContexts::Use> find_uses() const;
  // The shortest word of some symbols, in the first letter of each terminal.
  Word shortest_word(std::span<const SymbolId> symbols) const;

  // In the parser's own alphabet.
  std::vector<Letter> translate(const Word& word) const;
  // By the parser, which shares no method with the searches.
  bool accepts(const Word& word, Budget& budget) const;
  // What parsing a word of that length is charged.
  std::uint64_t steps_to_parse(std::size_t length) const;

 private:
  const Parser& parser_;
  const Vocabulary& vocabulary_;
  Groups<SymbolId, SharedLetter> letters_;
  Grammar grammar_;
  BinaryForm form_;
  ShortestWords shortest_;
  ShortestContexts contexts_;
  std::uint64_t breadth_;  // about the rules that a parser has to consider at each token
};

}  // namespace cyk::questions
