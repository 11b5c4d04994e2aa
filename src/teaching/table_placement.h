// Finds where a triangle lies on a sheet of cells, and which way up.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "teaching/student_table.h"

namespace cyk {

struct SheetRow {
  std::size_t offset = 0;
  std::vector<std::optional<std::vector<SymbolId>>> cells;  // none for a blank or a label

  std::size_t filled() const {
    return std::ranges::count_if(cells, [](const auto& cell) { return cell.has_value(); });
  }
};

// Blanks leave a triangle some freedom. It must hold every symbol on the sheet, then as many written cells as it can,
// and then be as right as it can. None if no shape of this `layout` holds them all.
std::optional<StudentTable> find_triangle(const std::vector<SheetRow>& rows, const CykTable& right,
                                          std::optional<Layout> layout);

}  // namespace cyk
