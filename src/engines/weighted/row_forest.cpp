#include "engines/weighted/row_forest.h"

namespace cyk {

RowForest::RowForest(const RowTables<ViterbiSemiring>& tables, std::span<const Letter> letters, Budget& budget)
    : layout_(tables.layout()),
      weights_(tables.weights()),
      chart_(tables, letters, ChartPurpose::inside, budget),
      first_split_(layout_.cell_slot_count(), kNoSplit) {
  chart_.fill();
}

bool RowForest::expand(Node node, double slack, std::vector<ScoredEdge>& edges) {
  if (node.start == node.end) {
    add_empty_edges(node, edges);
    return false;
  }
  const Position start = std::min(turn(node.start), turn(node.end));
  const Position end = std::max(turn(node.start), turn(node.end));
  const auto add_step = [&](const UnitStep& step, double child) {
    if (child != kLogZero)
      edges.push_back({{step.rule, step.child_is_right ? node.start : node.end}, weights_.step(step) + child});
  };
  const auto first = static_cast<std::ptrdiff_t>(edges.size());
  const Slot head = layout_.slot(node.symbol);
  for (const UnitStep& step : layout_.inner_steps_of(head))
    add_step(step, chart_.weight(layout_.slot(step.child), start, end));
  if (start + 1 == end) {
    layout_.for_each_entry(chart_.letter(start), [&](Slot slot, const UnitStep* step) {
      if (slot == head) add_step(*step, 0);
    });
    return false;
  }
  // The chart added the same weights in another order, and in a closure.
  constexpr double kRoundingShare = 1e-12;
  const double best = chart_.weight(head, start, end);
  const bool partial = slack != kDiverges && !layout_.form().is_prefix(node.symbol);
  const double least_score = partial ? best - slack - kRoundingShare * (1 + std::abs(best)) : kLogZero;
  const std::size_t known = edges.size();
  add_pair_edges(node.symbol, start, end, least_score, edges);
  // Large weights that cancel round by more than their sum tells.
  const auto is_best = [&](const ScoredEdge& edge) { return edge.score >= least_score; };
  if (!partial || std::any_of(edges.begin() + first, edges.end(), is_best)) return partial;
  edges.resize(known);
  add_pair_edges(node.symbol, start, end, kLogZero, edges);
  return false;
}

void RowForest::add_pair_edges(SymbolId head, Position start, Position end, double least_score,
                               std::vector<ScoredEdge>& edges) {
  list_splits(layout_.slot(head), start, end, least_score);
  if (splits_.empty()) return;
  for (const PairRule& rule : layout_.pair_rules_of(head)) {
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

void RowForest::list_splits(Slot head, Position start, Position end, double least_score) {
  for (const Split& split : splits_) first_split_[split.slot] = kNoSplit;
  splits_.clear();
  for (Position position = start + 1; position < end; ++position) {
    const kernels::PackedRows& left_rows = chart_.column(start, position).rows;
    const kernels::WeightedCell cell = chart_.cell(position, end);
    if (left_rows.live == nullptr || cell.size == 0) continue;
    for (const Slot right : layout_.right_children_of(head)) {
      if ((cell.members[right.value / 64] >> (right.value % 64) & 1) == 0) continue;
      const double weight = chart_.weight(right, position, end);
      if (least_score != kLogZero && waiting_weight(head, right, start, position) + weight < least_score) continue;
      const std::uint32_t next = std::exchange(first_split_[right], static_cast<std::uint32_t>(splits_.size()));
      splits_.push_back({right, position, &left_rows, weight, next});
    }
  }
}

// The best of the head's rules with that right child, but for the child itself.
double RowForest::waiting_weight(Slot head, Slot right, Position start, Position split) const {
  const RowColumn& column = chart_.column(start, split);
  const kernels::WaitingList& list = column.waiting[right.value];
  const auto index =
      static_cast<std::size_t>(std::find(list.heads, list.heads + list.head_count, head.value) - list.heads);
  if (index == list.head_count) return kLogZero;
  return list.rows[index * column.rows.width + start % kernels::kMaxLanes];
}

}  // namespace cyk
