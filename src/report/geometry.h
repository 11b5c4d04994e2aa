// Where the parts of a figure go, in whatever unit the renderer measures labels.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "base/budget.h"
#include "document/document.h"

namespace cyk {

using Measure = std::function<std::size_t(const Text&)>;

struct TreeGeometry {
  std::vector<std::size_t> centre;  // of each node
  std::vector<std::size_t> depth;
  std::size_t width = 0;
  std::size_t levels = 0;  // tokens go on the last
};

// Each subtree has its own columns, `gap` from its siblings', and a parent is centred over its children. `widths` has
// one for each node.
TreeGeometry arrange(const TreeFigure& tree, const std::vector<std::size_t>& widths, std::size_t gap);

// A cell of the table, or a label on its axes. Every slot is two half columns wide, so a pyramid can shift by one.
struct Slot {
  enum class Kind { cell, token, axis };
  Kind kind = Kind::cell;
  std::size_t row = 0;
  std::size_t half_column = 0;
  Cell content;
};

struct TriangleGeometry {
  std::vector<Slot> slots;         // by row from the top, then from the left; the first column is the row axis
  std::vector<std::size_t> edges;  // where each half column starts, and the last one ends
  std::vector<std::size_t> lines;  // of text, in each row

  std::size_t left(const Slot& slot) const { return edges[slot.half_column]; }
  std::size_t right(const Slot& slot) const { return edges[slot.half_column + 2]; }
};

// Cells come with their signs. A column is `padding` wider than its widest line.
TriangleGeometry arrange(const Triangle& triangle, Layout layout, const Measure& measure, std::size_t padding,
                         Budget& budget);

// With its axes, and without a header. A grid cannot shift a row by half a cell, so a pyramid becomes the staircase
// with the same rows and columns.
Grid as_grid(const Triangle& triangle, Budget& budget);

}  // namespace cyk
