// Writes terminals as text, with a random code point for each that is a set of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "questions/language/language.h"
#include "questions/sentences/dice.h"

namespace cyk::questions {

// It refers to the language.
class Scribe {
 public:
  explicit Scribe(const Language& language);

  // Every code point of a set has a chance, but printable ASCII has most of it. The terminals are useful ones.
  void write(std::span<const SymbolId> terminals, Dice& dice, std::string& text) const;
  // With the most readable code point of each set.
  void write_plainly(std::span<const SymbolId> terminals, std::string& text) const;

 private:
  struct Spelling {
    std::string token;
    bool is_set = false;
    std::string printable_ascii;
    std::vector<CharSet::Range> others;
  };

  const Vocabulary& vocabulary_;
  IndexVector<SymbolId, Spelling> spellings_;
};

}  // namespace cyk::questions
