// Cuts an input as people type it for a textbook grammar: `aabb`, `id+id`, `the owl`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "grammar/grammar.h"

namespace cyk {

class TextbookCutter {
 public:
  struct Cut {
    std::size_t begin;  // bytes of the text as given
    std::size_t end;
    SymbolId terminal;  // none for an unknown token
  };

  explicit TextbookCutter(const Grammar& grammar) : grammar_(grammar) {}

  // Appends the tokens of the piece from `begin` to `end`, which has no white space in it.
  void cut_piece(std::string_view text, std::size_t begin, std::size_t end, std::vector<Cut>& cuts) const;

 private:
  const Grammar& grammar_;
};

}  // namespace cyk
