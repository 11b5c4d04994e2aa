// The `cyk` engine: fills the whole table of an input, in the layout that suits its length and the grammar's size.
// Cubic in time and quadratic in memory at worst, whatever the grammar; see row_chart.h and tile_chart.h.
#pragma once

#include <memory>

#include "base/lazy.h"
#include "engines/table_chart.h"
#include "input/input.h"

namespace cyk {

struct RowRules;
struct TileGrammar;

enum class TableLayout { rows, tiles };

// Immutable and thread-safe. It refers to its binary form and alphabet, and its charts refer to it.
class CykEngine {
 public:
  CykEngine(const BinaryForm& form, const Alphabet& alphabet) : grammar_(form, alphabet) {}

  // Refuses at once an input whose table might not fit.
  std::unique_ptr<TableChart> chart(const Input& input, Budget& budget) const;
  // Either layout is right for any input.
  std::unique_ptr<TableChart> chart(const Input& input, Budget& budget, TableLayout layout) const;

  // What `chart` reserves for so many tokens, on one thread.
  std::uint64_t table_bytes(std::size_t length) const;

 private:
  TableLayout layout_for(std::size_t length) const;
  const RowRules& row_rules() const;
  const TileGrammar& tile_grammar() const;

  TableGrammar grammar_;
  Lazy<RowRules> row_rules_;
  Lazy<TileGrammar> tile_grammar_;
};

}  // namespace cyk
