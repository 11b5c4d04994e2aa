#include "forest/components.h"

#include <algorithm>

namespace cyk {
namespace {

// Tarjan's method, on a graph that is found as it is searched.
class ForestSearch {
 public:
  ForestSearch(const Chart& chart, Budget& budget)
      : chart_(chart), form_(chart.form()), budget_(budget), memory_(budget, 0, "the forest") {}

  void run(const std::function<bool(const ForestComponent&)>& visit) {
    enter(number(chart_.root()));
    while (!calls_.empty()) {
      if (descend(calls_.back())) continue;
      const Call call = calls_.back();
      calls_.pop_back();
      if (lowest_[call.id] == call.depth && !close(call, visit)) return;
    }
  }

 private:
  static constexpr std::uint32_t kUnvisited = 0;
  static constexpr std::uint32_t kClosed = NodeId::kNone;
  static constexpr std::size_t kEdgesBetweenPolls = 1 << 12;

  struct Call {
    NodeId id;
    std::uint32_t depth;  // its height on `open_`, from 1
    std::size_t next_link;
    std::size_t end_link;
    bool cyclic;
  };
  struct OpenNode {
    NodeId id;
    std::size_t first_link;
  };

  NodeId number(Node node) {
    if (!is_inner(form_, node)) return {};
    const NodeId fresh(nodes_.size());
    const NodeId id = ids_.intern(hash_node(node), fresh, [&](NodeId known) { return nodes_[known] == node; });
    if (id == fresh) {
      nodes_.push_back(node);
      lowest_.push_back(kUnvisited);
    }
    return id;
  }

  void enter(NodeId id) {
    const Node node = nodes_[id];
    const std::size_t first_link = links_.size();
    edges_.clear();
    chart_.expand(node, Chart::kAllEdges, edges_);
    for (const Edge edge : edges_) {
      const BinaryRule& rule = form_.rule(edge.rule);
      links_.push_back({edge.rule, number(left_child(rule, node, edge)), number(right_child(rule, node, edge))});
    }
    open_.push_back({id, first_link});
    lowest_[id] = static_cast<std::uint32_t>(open_.size());
    calls_.push_back({id, lowest_[id], first_link, links_.size(), false});

    edges_since_poll_ += edges_.size();
    if (edges_since_poll_ < kEdgesBetweenPolls) return;
    edges_since_poll_ = 0;
    budget_.poll();
    memory_.resize(ids_.bytes() + nodes_.capacity() * (sizeof(Node) + sizeof(std::uint32_t)) +
                   links_.capacity() * sizeof(Link) + open_.capacity() * (sizeof(OpenNode) + sizeof(Call)));
  }

  // Enters the next unvisited child, if there is one.
  bool descend(Call& call) {
    for (; call.next_link < call.end_link; ++call.next_link) {
      for (const NodeId child : {links_[call.next_link].left, links_[call.next_link].right}) {
        if (!child.valid() || lowest_[child] == kClosed) continue;
        if (lowest_[child] == kUnvisited) {
          enter(child);
          return true;
        }
        lowest_[call.id] = std::min(lowest_[call.id], lowest_[child]);
        call.cyclic = true;
      }
    }
    return false;
  }

  bool close(const Call& root, const std::function<bool(const ForestComponent&)>& visit) {
    members_.clear();
    std::size_t end_link = links_.size();
    for (; open_.size() >= root.depth; open_.pop_back()) {
      const auto [id, first_link] = open_.back();
      members_.push_back({id, nodes_[id], std::span(links_).subspan(first_link, end_link - first_link)});
      lowest_[id] = kClosed;
      end_link = first_link;
    }
    const bool go_on = visit({members_, root.cyclic, nodes_.size()});
    links_.resize(end_link);
    return go_on;
  }

  const Chart& chart_;
  const BinaryForm& form_;
  Budget& budget_;
  Reservation memory_;
  std::size_t edges_since_poll_ = 0;
  IndexVector<NodeId, Node> nodes_;
  IndexVector<NodeId, std::uint32_t> lowest_;
  HashIndex<NodeId> ids_;
  std::vector<Call> calls_;
  std::vector<OpenNode> open_;
  std::vector<Link> links_;  // of the open nodes, in their order
  std::vector<Edge> edges_;
  std::vector<LinkedNode> members_;
};

}  // namespace

void for_each_component(const Chart& chart, Budget& budget, const std::function<bool(const ForestComponent&)>& visit) {
  ForestSearch(chart, budget).run(visit);
}

}  // namespace cyk
