#include "report/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "report/geometry.h"
#include "report/renderers.h"

namespace cyk {
namespace {

// Strokes join where they meet, and labels cover them.
class Canvas {
 public:
  void horizontal(std::size_t y, std::size_t left, std::size_t right) {
    for (std::size_t x = left; x < right; ++x) {
      arms(x, y) |= kRight;
      arms(x + 1, y) |= kLeft;
    }
  }

  void vertical(std::size_t x, std::size_t top, std::size_t bottom) {
    for (std::size_t y = top; y < bottom; ++y) {
      arms(x, y) |= kDown;
      arms(x, y + 1) |= kUp;
    }
  }

  void label(std::size_t x, std::size_t y, Text text) {
    if (text.empty()) return;
    arms(x, y) = 0;
    rows_[y].labels[x] = std::move(text);
  }

  Picture picture(Budget& budget) const {
    static constexpr std::array kGlyphs{" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"};
    Picture picture;
    for (const Row& row : rows_) {
      if (picture.size() % kRowsBetweenPolls == kRowsBetweenPolls - 1) budget.poll();
      Text& line = picture.emplace_back();
      std::size_t x = 0;
      const auto strokes_until = [&](std::size_t end) {
        std::string strokes;
        for (; x < end; ++x) strokes += kGlyphs[row.arms[x]];
        line.append(strokes, Style::prose, Mark::faint);
      };
      for (const auto& [left, text] : row.labels) {
        strokes_until(left);
        line += text;
        x += text_width(text);
      }
      strokes_until(row.arms.size());
    }
    return picture;
  }

 private:
  static constexpr std::size_t kRowsBetweenPolls = 64;
  static constexpr std::uint8_t kUp = 1;
  static constexpr std::uint8_t kDown = 2;
  static constexpr std::uint8_t kLeft = 4;
  static constexpr std::uint8_t kRight = 8;
  struct Row {
    std::vector<std::uint8_t> arms;
    std::map<std::size_t, Text> labels;
  };

  std::uint8_t& arms(std::size_t x, std::size_t y) {
    if (y >= rows_.size()) rows_.resize(y + 1);
    if (x >= rows_[y].arms.size()) rows_[y].arms.resize(x + 1);
    return rows_[y].arms[x];
  }

  std::vector<Row> rows_;
};

Text node_label(const TreeFigure::Node& node) {
  const bool bracketed = node.mark == Mark::highlight && !node.is_token;
  return marked(bracketed ? "[" + node.label + "]" : node.label, node.mark);
}

Picture draw_outline(const TreeFigure& tree) {
  std::vector<std::size_t> last_child(tree.nodes.size());
  for (std::size_t i = 1; i < tree.nodes.size(); ++i) last_child[tree.nodes[i].parent] = i;
  Picture picture{node_label(tree.nodes[0])};
  std::string indent;
  std::vector<std::size_t> indent_size(tree.nodes.size());  // of each node's children
  for (std::size_t i = 1; i < tree.nodes.size(); ++i) {
    const bool is_last = last_child[tree.nodes[i].parent] == i;
    indent.resize(indent_size[tree.nodes[i].parent]);
    picture.push_back(marked(indent + (is_last ? "└─ " : "├─ "), Mark::faint) + node_label(tree.nodes[i]));
    indent += is_last ? "   " : "│  ";
    indent_size[i] = indent.size();
  }
  return picture;
}

// The row of the canvas where each row's text starts. Rows of cells have a border above and below.
std::vector<std::size_t> text_rows(const TriangleGeometry& geometry) {
  std::vector<bool> boxed(geometry.lines.size());
  for (const Slot& slot : geometry.slots) boxed[slot.row] = boxed[slot.row] || slot.kind == Slot::Kind::cell;
  // A lone axis title shares its row with the top border.
  const bool lone_title = geometry.slots[1].row == 1;
  std::vector<std::size_t> tops{0};
  for (std::size_t row = 1; row < boxed.size(); ++row) {
    const bool border = (boxed[row] || boxed[row - 1]) && (row > 1 || !lone_title);
    tops.push_back(tops.back() + geometry.lines[row - 1] + (border ? 1 : 0));
  }
  return tops;
}

}  // namespace

Picture draw(const Triangle& triangle, Budget& budget) {
  if (triangle.tokens.empty()) return {};
  const TriangleGeometry geometry = arrange(triangle, triangle.layout, text_width, 3, budget);
  const std::vector<std::size_t> tops = text_rows(geometry);
  Canvas canvas;
  for (const Slot& slot : geometry.slots) {
    if (slot.half_column == 0) budget.poll();
    // The row axis needs no padding on its left.
    const std::size_t left = std::max<std::size_t>(geometry.left(slot), 2) - 2;
    const std::size_t right = geometry.right(slot) - 2;
    const std::size_t top = tops[slot.row];
    if (slot.kind == Slot::Kind::cell) {
      const std::size_t bottom = top + geometry.lines[slot.row];
      for (const std::size_t y : {top - 1, bottom}) canvas.horizontal(y, left, right);
      for (const std::size_t x : {left, right}) canvas.vertical(x, top - 1, bottom);
    }
    for (std::size_t i = 0; i < slot.content.lines.size(); ++i) {
      const Text& line = slot.content.lines[i];
      const std::size_t spare = right - left - 1 - text_width(line);
      const std::size_t x = slot.half_column == 0 ? spare : left + 1 + spare / 2;
      canvas.label(x, top + i, marked(line, slot.kind == Slot::Kind::axis ? Mark::faint : slot.content.mark));
    }
  }
  return canvas.picture(budget);
}

Picture draw(const TreeFigure& tree, std::size_t max_width, Budget& budget) {
  if (tree.nodes.empty()) return {};
  std::vector<std::size_t> widths;
  widths.reserve(tree.nodes.size());
  for (const TreeFigure::Node& node : tree.nodes) widths.push_back(text_width(node_label(node)));
  const TreeGeometry geometry = arrange(tree, widths, 3);
  if (geometry.width > max_width) return draw_outline(tree);

  Canvas canvas;
  const auto row_of = [&](std::size_t i) {
    return 2 * (tree.nodes[i].is_token ? geometry.levels - 1 : geometry.depth[i]);
  };
  for (std::size_t i = 1; i < tree.nodes.size(); ++i) {
    const std::size_t parent = tree.nodes[i].parent;
    const std::size_t fork = row_of(parent) + 1;
    const auto [left, right] = std::minmax(geometry.centre[parent], geometry.centre[i]);
    canvas.vertical(geometry.centre[parent], fork - 1, fork);
    canvas.horizontal(fork, left, right);
    canvas.vertical(geometry.centre[i], fork, row_of(i));
  }
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    canvas.label(geometry.centre[i] - (std::max<std::size_t>(widths[i], 1) - 1) / 2, row_of(i),
                 node_label(tree.nodes[i]));
  }
  return canvas.picture(budget);
}

RuleListing list_forest(const ForestFigure& forest) {
  const auto name = [](const ForestFigure::Node& node) {
    if (node.is_token) return node.label;
    return marked(node.label, node.mark) + marked(fmt::format("[{},{}]", node.start, node.end), Mark::faint);
  };
  RuleListing listing;
  for (const ForestFigure::Node& node : forest.nodes) {
    if (node.is_token) continue;
    RuleListing::Line& line = listing.lines.emplace_back();
    line.head = name(node);
    for (const std::vector<std::size_t>& alternative : node.alternatives) {
      std::vector<Text> children;
      children.reserve(alternative.size());
      for (const std::size_t child : alternative) children.push_back(name(forest.nodes[child]));
      line.bodies.push_back(children.empty() ? Text("ε") : join(children, " "));
    }
  }
  return listing;
}

}  // namespace cyk
