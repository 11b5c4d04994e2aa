// The trees of a scored forest, the most probable first, one at a time.
//
// Each tree is the best one but for some detours: nodes that take an edge other than their best. A detour loses the
// difference of the two edges' scores, and losses add. So each tree costs its own size, and the edges of its nodes.
#pragma once

#include <optional>
#include <queue>

#include "forest/components.h"
#include "forest/form_weights.h"
#include "forest/scored_forest.h"

namespace cyk {

// It refers to its arguments.
class BestTrees {
 public:
  BestTrees(ScoredForest& forest, const FormWeights<ViterbiSemiring>& weights, Budget& budget);

  // None after the last.
  std::optional<Tree> next();

 private:
  using DetourId = Index<struct DetourTag>;

  // A node's edges in `edges_`. The first `ranked` are in their final order.
  struct Choices {
    Node node;
    std::size_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t ranked = 0;
    double missing = kDiverges;  // no edge that is not fetched yet scores more
  };

  // A tree, as the tree before its last detour and that detour.
  struct Detour {
    double loss;         // of the whole tree
    DetourId earlier;    // none if it is the only one
    std::uint32_t step;  // how many nodes come before it in preorder
    NodeId node;
    std::uint32_t rank;    // of the edge taken
    bool pending = false;  // that edge is not fetched yet, and `loss` is only a lower bound
  };

  NodeId number(Node node);
  void expand(NodeId id, double slack);
  std::span<ScoredEdge> edges_of(NodeId id) {
    return std::span(edges_).subspan(choices_[id].first, choices_[id].count);
  }
  const ScoredEdge& ranked_edge(NodeId id, std::uint32_t rank);
  void choose_best_edge(NodeId id);
  void choose_without_cycles(Node node, ComponentId component);
  void put_first(NodeId id, std::size_t index);
  double loss_of(DetourId earlier, NodeId node, std::uint32_t rank);
  void offer(DetourId earlier, std::uint32_t step, NodeId node, std::uint32_t rank);
  void offer_successors();
  bool take_next_detour();
  Tree build_tree();
  void account();

  ScoredForest& forest_;
  const FormWeights<ViterbiSemiring>& weights_;
  const BinaryForm& form_;
  Budget& budget_;
  Reservation memory_;
  IndexVector<NodeId, Choices> choices_;
  HashIndex<NodeId> ids_;
  std::vector<ScoredEdge> edges_;
  IndexVector<DetourId, Detour> detours_;
  std::priority_queue<std::pair<double, DetourId>, std::vector<std::pair<double, DetourId>>, std::greater<>> queue_;
  DetourId current_;           // of the last tree given
  std::vector<NodeId> steps_;  // its nodes, in preorder
  std::optional<double> last_log_prob_;
};

}  // namespace cyk
