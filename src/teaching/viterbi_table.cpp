#include "teaching/viterbi_table.h"

#include <algorithm>
#include <cmath>

#include "teaching/show_trees.h"

namespace cyk {

ViterbiTable::ViterbiTable(const CykTable& table)
    : form_(table.chart().form()),
      memory_(table.budget(),
              whole_bytes(sizeof(Best) / 2.0 * table.size() * (table.size() + 1) * (form_.symbol_count() + 4)),
              "the Viterbi table"),
      empty_spans_(form_.symbol_count()),
      cells_(table.size(), empty_spans_) {
  for (const SymbolId symbol : form_.symbols()) {
    if (form_.is_terminal(symbol)) continue;
    children_first_.push_back(symbol);
    if (form_.on_unit_cycle(symbol)) ++cyclic_symbols_;
  }
  std::ranges::sort(children_first_, {}, [&](SymbolId symbol) { return form_.unit_components().of[symbol]; });
  fill(table, {0, 0});
  for_each_cell(table.size(), [&](CellSpan span) { fill(table, span); });
}

const ViterbiTable::Best& ViterbiTable::best(Node node) const {
  return (node.start == node.end ? empty_spans_ : cells_[{node.start, node.end}])[node.symbol.value];
}

double ViterbiTable::log_weight(Node node) const { return is_inner(form_, node) ? best(node).log_weight : 0; }

std::optional<Tree> ViterbiTable::best_tree(Node node) const {
  if (!best(node).edge.rule.valid()) return std::nullopt;
  Tree tree{.log_prob = log_weight(node)};
  for (std::vector<Node> pending{node}; !pending.empty();) {
    node = pending.back();
    pending.pop_back();
    if (!is_inner(form_, node)) continue;
    Edge edge = best(node).edge;
    if (node.start == node.end) edge.split = node.start;  // all empty spans share one entry
    const BinaryRule& rule = form_.rule(edge.rule);
    if (rule.source.valid()) tree.rules.push_back(rule.source);
    if (tree.rules.size() > kMaxFigureNodes) return std::nullopt;
    pending.insert(pending.end(), {right_child(rule, node, edge), left_child(rule, node, edge)});
  }
  return tree;
}

// One sweep settles a cell, but for cycles of unit steps: those need up to a sweep for each of their symbols.
void ViterbiTable::fill(const CykTable& table, CellSpan span) {
  constexpr double kRounding = 1e-12;
  std::vector<Best>& known = span.length() == 0 ? empty_spans_ : cells_[span];
  std::vector<Edge> edges;
  for (std::size_t sweep = 0; sweep <= cyclic_symbols_ + 1; ++sweep) {
    bool improved = false;
    for (const SymbolId symbol : children_first_) {
      if (!table.chart().derives(symbol, span.start, span.end)) continue;
      table.budget().poll();
      const Node node{symbol, span.start, span.end};
      edges.clear();
      table.chart().expand(node, Chart::kAllEdges, edges);
      for (const Edge edge : edges) {
        const BinaryRule& rule = form_.rule(edge.rule);
        const double own = rule.source.valid() ? std::log(form_.grammar().rule(rule.source).weight) : 0;
        const double total = own + log_weight(left_child(rule, node, edge)) + log_weight(right_child(rule, node, edge));
        if (total <= known[symbol.value].log_weight + kRounding) continue;
        known[symbol.value] = {total, edge};
        improved = true;
      }
    }
    if (!improved || cyclic_symbols_ == 0) return;
  }
  throw Error(Fault::grammar, "a cycle of unit or empty rules weighs more than 1, so the table has no best trees");
}

}  // namespace cyk
