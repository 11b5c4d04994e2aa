// What the rules of a binary form let a reader from the left expect, in the user's own symbols. Prefix symbols are
// folded away, since a large grammar has many and few of them are alive in any one input.
#pragma once

#include "transform/binary_form.h"

namespace cyk {

// Linear in the grammar's size.
struct Predictions {
  // Where `head` is expected and its rule's beginning is found, `next` is expected.
  struct Step {
    SymbolId head;
    SymbolId next;
  };

  explicit Predictions(const BinaryForm& form);

  Groups<SymbolId, SymbolId> first_symbols;  // of the rules of each head, once each
  Groups<SymbolId, Step> steps;              // by the beginning: a first symbol, or a prefix symbol
  std::vector<SymbolId> nullable;
};

}  // namespace cyk
