// The nodes of all whole parses, children first: the order in which any semiring is summed over a forest.
//
// Each node is expanded once, and its edges are dropped as soon as it has been visited, so memory grows with the
// nodes and not with the edges.
#pragma once

#include <functional>
#include <span>

#include "forest/chart.h"

namespace cyk {

// Nodes are numbered from 0, the root, as they are found.
using NodeId = Index<struct NodeTag>;

// An edge by the numbers of its children; none stands for a terminal or for no child.
struct Link {
  BinaryRuleId rule;
  NodeId left;
  NodeId right;
};

struct LinkedNode {
  NodeId id;
  Node node;
  std::span<const Link> links;  // in the chart's order
};

// A strongly connected component. Its members share one span, and their other children have been visited.
struct ForestComponent {
  std::span<const LinkedNode> members;
  bool cyclic;             // if not, it has one member
  std::size_t node_count;  // every id so far is below this
};

// For an accepted input. Stops once `visit` returns false.
void for_each_component(const Chart& chart, Budget& budget, const std::function<bool(const ForestComponent&)>& visit);

}  // namespace cyk
