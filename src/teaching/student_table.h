// Reads a CYK table that a student filled in. docs/tables.md lists the forms that it may take.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "teaching/cyk_table.h"

namespace cyk {

// Nobody fills in a larger table by hand.
constexpr Position kMaxMarkedTokens = 60;

struct StudentTable {
  CellMap<std::vector<SymbolId>> cells;  // each in the order of its names
  std::optional<bool> claims_accepted;   // if the file states a verdict
  std::string_view reading;              // how its rows were taken, for a message
};

// A triangle's shape does not tell a matrix from rows by length. `layout` does; without it, the reading with the
// fewest wrong cells is taken. Throws an Error that names the place of anything that it cannot read.
StudentTable read_student_table(const Source& source, const CykTable& right, std::optional<Layout> layout);

}  // namespace cyk
