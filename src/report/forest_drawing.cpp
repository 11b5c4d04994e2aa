// Lays out a forest in layers: tokens along the bottom, and each node above its children and near the middle of its
// span. A node with several alternatives has a dot for each, and each dot's strokes have their own colour.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "report/drawing.h"

namespace cyk {
namespace {

constexpr double kLayerHeight = 84;
constexpr double kNodeHeight = 26;
constexpr double kNodeGap = 22;
constexpr double kDotGap = 16;
constexpr double kDotDrop = 16;
constexpr double kForestMargin = 24;
constexpr std::array<std::string_view, 5> kAlternativeColours{"#2F7ED8", "#E0662B", "#2DA44E", "#A05FD1", "#C9A100"};

// The longest way down to a token, not counting the steps that close a cycle.
std::vector<std::size_t> find_layers(const ForestFigure& forest) {
  enum class State { unseen, open, done };
  std::vector<State> states(forest.nodes.size(), State::unseen);
  std::vector<std::size_t> layers(forest.nodes.size());
  std::vector<std::pair<std::size_t, bool>> pending{{0, false}};
  while (!pending.empty()) {
    const auto [id, children_done] = pending.back();
    pending.pop_back();
    if (!children_done && states[id] != State::unseen) continue;
    if (!children_done) pending.emplace_back(id, true);
    states[id] = State::open;
    layers[id] = forest.nodes[id].is_token ? 0 : 1;
    for (const std::vector<std::size_t>& children : forest.nodes[id].alternatives) {
      for (const std::size_t child : children) {
        if (states[child] == State::unseen) pending.emplace_back(child, false);
        if (states[child] == State::done) layers[id] = std::max(layers[id], layers[child] + 1);
      }
    }
    if (children_done) states[id] = State::done;
  }
  return layers;
}

Text spanned_label(const ForestFigure::Node& node) {
  if (node.is_token) return node.label;
  return node.label + marked(subscript(fmt::format("{},{}", node.start, node.end)), Mark::faint);
}

class ForestLayout {
 public:
  explicit ForestLayout(const ForestFigure& forest)
      : forest_(forest), layers_(find_layers(forest)), centres_(forest.nodes.size()) {
    for (const ForestFigure::Node& node : forest.nodes) {
      widths_.push_back(std::max(pixel_width(spanned_label(node)) + 14.0, kDotGap * node.alternatives.size()));
    }
    place_nodes();
  }

  Drawing draw() {
    for (std::size_t id = 0; id < forest_.nodes.size(); ++id) {
      const ForestFigure::Node& node = forest_.nodes[id];
      const Point corner{centres_[id].x - widths_[id] / 2, centres_[id].y - kNodeHeight / 2};
      if (!node.is_token) drawing_.boxes.push_back({corner, {widths_[id], kNodeHeight}, node.mark, true, true});
      drawing_.labels.push_back({centres_[id], spanned_label(node)});
      for (std::size_t i = 0; i < node.alternatives.size(); ++i) draw_alternative(id, i);
      drawing_.size.x = std::max(drawing_.size.x, corner.x + widths_[id] + kForestMargin);
      drawing_.size.y = std::max(drawing_.size.y, corner.y + kNodeHeight + kForestMargin);
    }
    return std::move(drawing_);
  }

 private:
  void place_nodes() {
    const double pitch = *std::ranges::max_element(widths_) + 2 * kNodeGap;
    const std::size_t top_layer = *std::ranges::max_element(layers_);
    const auto middle = [&](std::size_t id) { return forest_.nodes[id].start + forest_.nodes[id].end; };
    std::vector<std::size_t> order(forest_.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t id) { return std::tuple(layers_[id], middle(id), id); });
    members_.resize(top_layer + 1);
    double free_from = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::size_t id = order[i];
      if (i == 0 || layers_[order[i - 1]] != layers_[id]) free_from = kForestMargin;
      const double x = std::max(pitch * middle(id) / 2, free_from + widths_[id] / 2);
      centres_[id] = {x, kNodeHeight + kLayerHeight * (top_layer - layers_[id])};
      members_[layers_[id]].push_back(id);
      free_from = x + widths_[id] / 2 + kNodeGap;
    }
  }

  // Straight, but round any node in between, to which it would otherwise seem to lead.
  std::vector<Point> route(Point from, std::size_t from_layer, std::size_t child) const {
    const Point to{centres_[child].x, centres_[child].y - kNodeHeight / 2};
    std::vector<Point> points{from};
    for (std::size_t layer = from_layer - 1; layer > layers_[child]; --layer) {
      const Point last = points.back();
      const double slope = (to.x - last.x) / (to.y - last.y);
      for (const std::size_t other : members_[layer]) {
        const Point centre = centres_[other];
        const double miss = last.x + slope * (centre.y - last.y) - centre.x;
        const double clearance = widths_[other] / 2 + kNodeGap / 3;
        if (std::abs(miss) >= clearance + std::abs(slope) * kNodeHeight / 2) continue;
        const double x = centre.x + std::copysign(clearance, miss);
        points.insert(points.end(), {{x, centre.y - kNodeHeight / 2 - 4}, {x, centre.y + kNodeHeight / 2 + 4}});
        break;
      }
    }
    points.push_back(to);
    return points;
  }

  void draw_alternative(std::size_t id, std::size_t number) {
    const auto& alternatives = forest_.nodes[id].alternatives;
    Point from{centres_[id].x, centres_[id].y + kNodeHeight / 2};
    std::string_view colour;
    if (alternatives.size() > 1) {
      colour = kAlternativeColours[number % kAlternativeColours.size()];
      const Point dot{from.x + kDotGap * (number - (alternatives.size() - 1) / 2.0), from.y + kDotDrop};
      drawing_.strokes.push_back({{from, dot}, colour});
      drawing_.dots.push_back({dot, colour});
      from = dot;
    }
    if (alternatives[number].empty()) {
      drawing_.strokes.push_back({{from, {from.x, from.y + 12}}, colour});
      drawing_.labels.push_back({{from.x, from.y + 22}, "ε"});
    }
    for (const std::size_t child : alternatives[number]) {
      const Point to = centres_[child];
      if (layers_[child] < layers_[id]) {
        drawing_.strokes.push_back({route(from, layers_[id], child), colour});
      } else {
        const double side = std::min(centres_[id].x - widths_[id] / 2, to.x - widths_[child] / 2) - kNodeGap / 2;
        drawing_.strokes.push_back({{from, {side, from.y + 4}, {side, to.y}, to}, colour, true});
      }
    }
  }

  const ForestFigure& forest_;
  std::vector<std::size_t> layers_;
  std::vector<std::vector<std::size_t>> members_;  // of each layer
  std::vector<Point> centres_;
  std::vector<double> widths_;
  Drawing drawing_;
};

}  // namespace

Drawing lay_out(const ForestFigure& forest) { return forest.nodes.empty() ? Drawing() : ForestLayout(forest).draw(); }

}  // namespace cyk
