// Lays out trees and tables as vector pictures.
#include "report/drawing.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/geometry.h"

namespace cyk {
namespace {

constexpr double kMargin = 4;
constexpr double kLineHeight = 20;
constexpr double kLabelRadius = 11;  // strokes stop this far above and below a label's centre

double ems(char32_t character, Style style) {
  if (cell_width(character) != 1) return 0.5 * static_cast<double>(cell_width(character));
  if (style == Style::terminal || style == Style::code) return 0.61;
  if (character == ' ' || character == ',' || character == '.') return 0.33;
  if (is_lower(character)) return character == 'm' || character == 'w' ? 0.85 : 0.55;
  return is_digit(character) ? 0.6 : 0.78;
}

Drawing lay_out(const TreeFigure& tree) {
  constexpr double kLevelHeight = 48;
  constexpr std::size_t kMarkPadding = 10;
  std::vector<std::size_t> widths;
  widths.reserve(tree.nodes.size());
  for (const TreeFigure::Node& node : tree.nodes) widths.push_back(pixel_width(node.label) + kMarkPadding);
  const TreeGeometry geometry = arrange(tree, widths, 14);
  const auto at_level = [&](std::size_t i, std::size_t level) {
    return Point{kMargin + geometry.centre[i], kMargin + kLabelRadius + kLevelHeight * level};
  };

  Drawing drawing;
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const TreeFigure::Node& node = tree.nodes[i];
    const Point natural = at_level(i, geometry.depth[i]);
    const Point centre = node.is_token ? at_level(i, geometry.levels - 1) : natural;
    if (i > 0) {
      const Point parent = at_level(node.parent, geometry.depth[node.parent]);
      Drawing::Stroke stroke{{{parent.x, parent.y + kLabelRadius}, {natural.x, natural.y - kLabelRadius}}};
      if (centre.y > natural.y) stroke.points.push_back({centre.x, centre.y - kLabelRadius});
      drawing.strokes.push_back(std::move(stroke));
    }
    if (node.mark != Mark::none) {
      const auto width = static_cast<double>(widths[i]);
      drawing.boxes.push_back(
          {{centre.x - width / 2, centre.y - kLabelRadius}, {width, 2 * kLabelRadius}, node.mark, false, true});
    }
    drawing.labels.push_back({centre, node.label});
    drawing.size = {geometry.width + 2 * kMargin, std::max(drawing.size.y, centre.y + kLabelRadius + kMargin)};
  }
  return drawing;
}

Drawing with_caption(const Figure& figure) {
  Drawing picture = lay_out(figure);
  if (figure.caption.empty()) return picture;
  const double width = std::max(picture.size.x, pixel_width(figure.caption) * kSmallFontSize / kFontSize);
  Drawing captioned;
  captioned.labels.push_back({{width / 2, kLineHeight / 2}, figure.caption, true});
  const Point corner{(width - picture.size.x) / 2, kLineHeight + kMargin};
  captioned.paste(std::move(picture), corner);
  captioned.size.x = width;
  return captioned;
}

}  // namespace

void Drawing::paste(Drawing part, Point corner) {
  const auto shift = [&](Point& point) { point = {point.x + corner.x, point.y + corner.y}; };
  for (Stroke& stroke : part.strokes) std::ranges::for_each(strokes.emplace_back(std::move(stroke)).points, shift);
  for (const Box& box : part.boxes) shift(boxes.emplace_back(box).corner);
  for (const Dot& dot : part.dots) shift(dots.emplace_back(dot).centre);
  for (Label& label : part.labels) shift(labels.emplace_back(std::move(label)).centre);
  size = {std::max(size.x, corner.x + part.size.x), std::max(size.y, corner.y + part.size.y)};
}

std::size_t pixel_width(const Text& text) {
  double width = 0;
  for (const Span span : text.spans()) {
    const double scale = span.style == Style::superscript || span.style == Style::subscript ? 0.7 : 1;
    for (const char32_t character : to_code_points(span.text)) width += scale * ems(character, span.style);
  }
  return static_cast<std::size_t>(std::ceil(width * kFontSize));
}

Drawing lay_out(const Triangle& triangle, Budget& budget) {
  constexpr double kRowPadding = 12;
  Drawing drawing;
  if (triangle.tokens.empty()) return drawing;
  const auto measure = [](const Text& text) { return std::max<std::size_t>(pixel_width(text), 32); };
  const TriangleGeometry geometry = arrange(triangle, triangle.layout, measure, 16, budget);
  std::vector<double> heights(geometry.lines.size(), kLineHeight + kMargin);
  for (const Slot& slot : geometry.slots) {
    if (slot.kind == Slot::Kind::cell) heights[slot.row] = kLineHeight * geometry.lines[slot.row] + kRowPadding;
  }
  std::vector<double> tops{kMargin};
  for (const double height : heights) tops.push_back(tops.back() + height);

  for (const Slot& slot : geometry.slots) {
    if (slot.half_column == 0) budget.poll();
    const Point corner{kMargin + geometry.left(slot), tops[slot.row]};
    const Point size{static_cast<double>(geometry.right(slot) - geometry.left(slot)), heights[slot.row]};
    if (slot.kind == Slot::Kind::cell) drawing.boxes.push_back({corner, size, slot.content.mark, true});
    const bool is_axis = slot.kind == Slot::Kind::axis;
    double y = corner.y + (size.y - kLineHeight * (slot.content.lines.size() - 1)) / 2;
    for (const Text& line : slot.content.lines) {
      drawing.labels.push_back({{corner.x + size.x / 2, y}, is_axis ? marked(line, Mark::faint) : line, is_axis});
      y += kLineHeight;
    }
  }
  drawing.size = {geometry.edges.back() + 2 * kMargin, tops.back() + kMargin};
  return drawing;
}

Drawing lay_out(const Figure& figure) {
  return std::visit([](const auto& picture) { return lay_out(picture); }, figure.picture);
}

Drawing lay_out(const Figures& figures) {
  constexpr double kRowWidth = 900;
  constexpr double kGap = 40;
  Drawing drawing;
  Point corner;
  for (const Figure& figure : figures.figures) {
    Drawing part = with_caption(figure);
    const double width = part.size.x;
    if (corner.x > 0 && corner.x + width > kRowWidth) corner = {0, drawing.size.y + kGap / 2};
    drawing.paste(std::move(part), corner);
    corner.x += width + kGap;
  }
  return drawing;
}

}  // namespace cyk
