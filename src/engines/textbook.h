// The CYK algorithm as the books give it, on a strict Chomsky normal form. It is the reference for the other engines,
// and stays short and plain. It takes time cubic in the input's length, and a bit for each symbol and span.
#pragma once

#include <memory>

#include "engines/table_chart.h"
#include "input/input.h"

namespace cyk {

// Immutable and thread-safe. It refers to `form` and `alphabet`.
class TextbookEngine {
 public:
  // The normal form may be quadratic in the grammar's size.
  TextbookEngine(const BinaryForm& form, const Alphabet& alphabet, Budget& budget);

  std::unique_ptr<TableChart> chart(const Input& input, Budget& budget) const;

 private:
  class Table;
  struct PairRule {
    SymbolId head;
    SymbolId right;
  };

  TableGrammar grammar_;
  std::size_t symbol_count_;
  Groups<SymbolId, SymbolId> heads_by_terminal_;
  Groups<SymbolId, PairRule> rules_by_left_;
};

}  // namespace cyk
