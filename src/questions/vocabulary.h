// The letters of one grammar, or of two that are compared: the classes of tokens that neither can tell apart.
//
// Unlike an Alphabet it holds only tokens that can be written in an input, and the readable ones come first, so the
// first word of a set makes a good witness.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/alphabet.h"

namespace cyk::questions {

using SharedLetter = Index<struct SharedLetterTag>;
using Word = std::vector<SharedLetter>;

class Vocabulary {
 public:
  // The grammars are all over words or all over code points. No letter holds a code point of `banned`.
  explicit Vocabulary(const std::vector<const Alphabet*>& alphabets, const CharSet& banned = {});

  std::size_t size() const { return tokens_.size(); }
  IndexRange<SharedLetter> letters() const { return tokens_.ids(); }
  // Ascending. None if no text matches the terminal.
  std::span<const SharedLetter> letters(const Symbol& terminal) const;

  // A token of the letter, and over code points all of them.
  const std::string& token(SharedLetter letter) const { return tokens_[letter]; }
  const CharSet& chars(SharedLetter letter) const { return chars_[letter]; }
  // The same class in one grammar's own alphabet, where it may be unknown.
  Letter letter_in(const Alphabet& alphabet, SharedLetter letter) const;

  // What stands between tokens in a text: nothing, if every grammar can cut `aabb`.
  const std::string& separator() const { return separator_; }
  std::string spell(const Word& word) const;
  void append_code_point(char32_t code_point, std::string& text) const;

 private:
  Grammar terminals_;  // of all the grammars
  Groups<SymbolId, SharedLetter> letters_;
  IndexVector<SharedLetter, std::string> tokens_;
  IndexVector<SharedLetter, CharSet> chars_;
  std::string separator_;
};

// Whether its tokens need no white space between them.
bool joins_tokens(const Grammar& grammar);

}  // namespace cyk::questions
