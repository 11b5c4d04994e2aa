#include "engines/weighted/row_forest.h"

namespace cyk {

RowForest::RowForest(const RowTables<ViterbiSemiring>& tables, std::span<const Letter> letters, Budget& budget)
    : layout_(tables.layout()),
      weights_(tables.weights()),
      chart_(tables, letters, false, budget),
      first_split_(layout_.cell_slot_count(), kNoSplit) {
  chart_.fill();
}

void RowForest::expand(Node node, std::vector<ScoredEdge>& edges) {
  if (node.start == node.end) {
    add_empty_edges(node, edges);
    return;
  }
  const Position start = std::min(turn(node.start), turn(node.end));
  const Position end = std::max(turn(node.start), turn(node.end));
  const auto add_step = [&](const UnitStep& step, double child) {
    if (child != kLogZero)
      edges.push_back({{step.rule, step.child_is_right ? node.start : node.end}, weights_.step(step) + child});
  };
  const Slot head = layout_.slot(node.symbol);
  for (const UnitStep& step : layout_.inner_steps_of(head))
    add_step(step, chart_.weight(layout_.slot(step.child), start, end));
  if (start + 1 == end) {
    layout_.for_each_entry(chart_.letter(start), [&](Slot slot, const UnitStep* step) {
      if (slot == head) add_step(*step, 0);
    });
    return;
  }
  list_splits(start, end);
  for (const PairRule& rule : layout_.pair_rules_of(node.symbol)) {
    for (std::uint32_t i = first_split_[rule.right]; i != kNoSplit; i = splits_[i].next) {
      const Split& split = splits_[i];
      const double* const row = split.left_rows->find(rule.left.value);
      const double left = row != nullptr ? row[start % kernels::kMaxLanes] : kLogZero;
      if (left != kLogZero)
        edges.push_back({{rule.id, turn(split.position)}, weights_.rule(rule.id) + left + split.weight});
    }
  }
}

void RowForest::add_empty_edges(Node node, std::vector<ScoredEdge>& edges) const {
  for (const BinaryRuleId id : layout_.form().rules_of(node.symbol)) {
    const BinaryRule& rule = layout_.form().rule(id);
    const double children = weights_.empty(rule.left) + weights_.empty(rule.right);
    if (children != kLogZero) edges.push_back({{id, node.end}, weights_.rule(id) + children});
  }
}

void RowForest::list_splits(Position start, Position end) {
  for (const Split& split : splits_) first_split_[split.slot] = kNoSplit;
  splits_.clear();
  for (Position position = start + 1; position < end; ++position) {
    const kernels::PackedRows& left_rows = chart_.column(start, position).rows;
    if (left_rows.live == nullptr) continue;
    const kernels::WeightedCell cell = chart_.cell(position, end);
    for (std::uint32_t i = 0; i < cell.size; ++i) {
      const Slot slot(cell.symbols[i]);
      const std::uint32_t next = std::exchange(first_split_[slot], static_cast<std::uint32_t>(splits_.size()));
      splits_.push_back({slot, position, &left_rows, cell.values[i], next});
    }
  }
}

}  // namespace cyk
