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
  const BinaryForm& form = layout_.form();
  const Position start = std::min(turn(node.start), turn(node.end));
  const Position end = std::max(turn(node.start), turn(node.end));
  list_splits(start, end);
  for (const BinaryRuleId id : form.rules_of(node.symbol)) {
    const BinaryRule& rule = form.rule(id);
    const auto add = [&](Position split, double children) {
      if (children != kLogZero) edges.push_back({{id, split}, weights_.rule(id) + children});
    };
    if (!rule.is_pair()) {
      if (rule.is_unit()) add(node.end, best({rule.left, node.start, node.end}));
      if (rule.is_empty() && start == end) add(node.end, 0);
      continue;
    }
    for (std::uint32_t i = first_split_[layout_.right(rule)]; i != kNoSplit; i = splits_[i].next) {
      const Split& split = splits_[i];
      add(turn(split.position), chart_.weight(layout_.left(rule), start, split.position) + split.weight);
    }
    if (form.is_nullable(rule.right))
      add(node.end, best({rule.left, node.start, node.end}) + weights_.empty(rule.right));
    if (form.is_nullable(rule.left) && start < end) {
      add(node.start, weights_.empty(rule.left) + best({rule.right, node.start, node.end}));
    }
  }
}

double RowForest::best(Node node) const {
  if (node.start == node.end) return weights_.empty(node.symbol);
  const Position start = std::min(turn(node.start), turn(node.end));
  const Position size = node.end - node.start;
  if (!layout_.form().is_terminal(node.symbol)) return chart_.weight(layout_.slot(node.symbol), start, start + size);
  return size == 1 && layout_.alphabet().matches(chart_.letter(start), node.symbol) ? 0 : kLogZero;
}

void RowForest::list_splits(Position start, Position end) {
  for (const Split& split : splits_) first_split_[split.slot] = kNoSplit;
  splits_.clear();
  for (Position position = start + 1; position < end; ++position) {
    const kernels::WeightedCell cell = chart_.cell(position, end);
    for (std::uint32_t i = 0; i < cell.size; ++i) {
      const Slot slot(cell.symbols[i]);
      const std::uint32_t next = std::exchange(first_split_[slot], static_cast<std::uint32_t>(splits_.size()));
      splits_.push_back({slot, position, cell.values[i], next});
    }
  }
}

}  // namespace cyk
