// Where the parts of a tree or a CYK table go.
#include "report/geometry.h"

#include <algorithm>
#include <string>

#include "report/renderers.h"

namespace cyk {
namespace {

class SlotList {
 public:
  explicit SlotList(Budget& budget) : budget_(budget) {}

  void axis(std::size_t column, Text text) { slots_.push_back({Slot::Kind::axis, row_, 2 * column, std::move(text)}); }

  void cell(std::size_t half_column, Cell content) {
    content.lines.resize(std::max<std::size_t>(content.lines.size(), 1));
    content.lines.front() = signed_line(content, 0);
    slots_.push_back({Slot::Kind::cell, row_, half_column, std::move(content)});
  }

  void token_row(const std::vector<Text>& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) slots_.push_back({Slot::Kind::token, row_, 2 * i + 2, tokens[i]});
    end_row();
  }

  void end_row() {
    budget_.poll();
    ++row_;
  }

  std::vector<Slot> take() { return std::move(slots_); }

 private:
  Budget& budget_;
  std::vector<Slot> slots_;
  std::size_t row_ = 0;
};

std::vector<Slot> matrix_slots(const Triangle& triangle, Budget& budget) {
  const std::size_t size = triangle.tokens.size();
  SlotList slots(budget);
  for (std::size_t j = 1; j <= size; ++j) slots.axis(j, variable("j") + (" = " + std::to_string(j)));
  slots.end_row();
  slots.token_row(triangle.tokens);
  for (std::size_t i = 1; i <= size; ++i) {
    slots.axis(0, variable("i") + (" = " + std::to_string(i)));
    for (std::size_t j = i; j <= size; ++j) slots.cell(2 * j, triangle.rows[j - i][i - 1]);
    slots.end_row();
  }
  return slots.take();
}

std::vector<Slot> stacked_slots(const Triangle& triangle, bool centred, Budget& budget) {
  const std::size_t size = triangle.tokens.size();
  SlotList slots(budget);
  slots.axis(0, "length");
  slots.end_row();
  for (std::size_t length = size; length > 0; --length) {
    slots.axis(0, std::to_string(length));
    const std::size_t first = 2 + (centred ? length - 1 : 0);
    for (std::size_t i = 0; i + length <= size; ++i) slots.cell(first + 2 * i, triangle.rows[length - 1][i]);
    slots.end_row();
  }
  slots.token_row(triangle.tokens);
  slots.axis(0, "start");
  for (std::size_t i = 1; i <= size; ++i) slots.axis(i, std::to_string(i));
  return slots.take();
}

}  // namespace

TreeGeometry arrange(const TreeFigure& tree, const std::vector<std::size_t>& widths, std::size_t gap) {
  // Relative to a subtree's own left edge.
  struct Box {
    std::size_t children_width = 0;
    std::size_t first_centre = 0;  // these two count from the right edge of the children
    std::size_t last_centre = 0;
    std::size_t from_right = 0;  // where this box starts, counted from the right edge of its siblings
    std::size_t indent = 0;      // of the children, under a wide label
    std::size_t centre = 0;
    std::size_t width = 0;
  };
  const std::size_t size = tree.nodes.size();
  std::vector<Box> boxes(size);
  for (std::size_t i = size; i-- > 0;) {
    Box& box = boxes[i];
    const std::size_t own_width = std::max<std::size_t>(widths[i], 1);
    const std::size_t half = (own_width - 1) / 2;
    const std::size_t middle = box.children_width - (box.first_centre + box.last_centre + 1) / 2;
    box.centre = std::max(middle, half);
    box.indent = box.centre - middle;
    box.width = std::max(box.indent + box.children_width, box.centre - half + own_width);
    if (i == 0) break;
    Box& parent = boxes[tree.nodes[i].parent];
    const bool is_last = parent.children_width == 0;
    parent.children_width += box.width + (is_last ? 0 : gap);
    box.from_right = parent.children_width;
    parent.first_centre = box.from_right - box.centre;
    if (is_last) parent.last_centre = parent.first_centre;
  }

  TreeGeometry geometry{std::vector<std::size_t>(size), std::vector<std::size_t>(size), size > 0 ? boxes[0].width : 0};
  std::vector<std::size_t> left(size);
  for (std::size_t i = 0; i < size; ++i) {
    if (const std::size_t parent = tree.nodes[i].parent; i > 0) {
      left[i] = left[parent] + boxes[parent].indent + boxes[parent].children_width - boxes[i].from_right;
      geometry.depth[i] = geometry.depth[parent] + 1;
    }
    geometry.centre[i] = left[i] + boxes[i].centre;
    geometry.levels = std::max(geometry.levels, geometry.depth[i] + 1);
  }
  return geometry;
}

TriangleGeometry arrange(const Triangle& triangle, Layout layout, const Measure& measure, std::size_t padding,
                         Budget& budget) {
  TriangleGeometry geometry;
  geometry.slots = layout == Layout::matrix ? matrix_slots(triangle, budget)
                                            : stacked_slots(triangle, layout == Layout::pyramid, budget);
  std::vector<std::size_t> widths(triangle.tokens.size() + 1);
  for (const Slot& slot : geometry.slots) {
    if (slot.half_column == 0) budget.poll();
    geometry.lines.resize(slot.row + 1, 1);
    geometry.lines[slot.row] = std::max(geometry.lines[slot.row], slot.content.lines.size());
    std::size_t& width = widths[slot.half_column / 2];
    for (const Text& line : slot.content.lines) width = std::max(width, measure(line) + padding);
  }
  if (layout == Layout::pyramid && widths.size() > 1) {
    const std::size_t widest = *std::max_element(widths.begin() + 1, widths.end());
    std::fill(widths.begin() + 1, widths.end(), widest + widest % 2);
  }
  geometry.edges.push_back(0);
  for (const std::size_t width : widths) {
    const std::size_t left = geometry.edges.back();
    geometry.edges.push_back(left + width / 2);
    geometry.edges.push_back(left + width);
  }
  return geometry;
}

Grid as_grid(const Triangle& triangle, Budget& budget) {
  Grid grid;
  if (triangle.tokens.empty()) return grid;
  for (Slot& slot :
       triangle.layout == Layout::matrix ? matrix_slots(triangle, budget) : stacked_slots(triangle, false, budget)) {
    if (slot.row == grid.rows.size()) grid.rows.emplace_back(triangle.tokens.size() + 1);
    grid.rows.back()[slot.half_column / 2].lines = std::move(slot.content.lines);
  }
  return grid;
}

}  // namespace cyk
