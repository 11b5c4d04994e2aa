// The layout for short inputs under large grammars: a bit vector of ends for each start, but only for the symbols that
// derive some part of the input. Work follows what the cells hold, so most of the grammar is never looked at.
//
// Costs n²/2 bits for each such symbol, and at worst n³/384 word operations for each rule.
#pragma once

#include <memory>

#include "engines/table_chart.h"

namespace cyk {

// The rules of a binary form, found from their children. Nullable children are folded into unit steps.
struct RowRules {
  struct Continuation {
    SymbolId right;
    SymbolId head;
  };

  explicit RowRules(const BinaryForm& form);

  Groups<SymbolId, Continuation> pairs;  // by left child
  Groups<SymbolId, SymbolId> unit_heads;
  bool has_nullable = false;
};

// At worst, when every symbol derives something.
std::uint64_t row_table_bytes(const BinaryForm& form, std::size_t length);

std::unique_ptr<TableChart> fill_rows(const TableGrammar& grammar, const RowRules& rules,
                                      std::span<const Letter> letters, Budget& budget);

}  // namespace cyk
