// Strongly connected components, by Tarjan's method without recursion.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/groups.h"
#include "base/index.h"

namespace cyk {

using ComponentId = Index<struct ComponentTag>;

// Components are numbered so that no edge leads to a higher one.
template <class Vertex>
struct Components {
  IndexVector<Vertex, ComponentId> of;
  Groups<ComponentId, Vertex> members;
  IndexVector<ComponentId, bool> cyclic;  // a loop on one vertex counts

  IndexRange<ComponentId> ids() const { return cyclic.ids(); }
};

template <class Vertex>
Components<Vertex> find_components(const Groups<Vertex, Vertex>& successors) {
  struct Call {
    Vertex vertex;
    std::uint32_t depth;  // its height on `open`, from 1
    std::uint32_t next_edge;
  };
  Components<Vertex> result;
  result.of.resize(successors.size());
  typename Groups<ComponentId, Vertex>::Pairs members;
  IndexVector<Vertex, std::uint32_t> lowest(successors.size());  // 0 until visited
  std::vector<Vertex> open;
  std::vector<Call> calls;

  const auto enter = [&](Vertex vertex) {
    open.push_back(vertex);
    lowest[vertex] = static_cast<std::uint32_t>(open.size());
    calls.push_back({vertex, lowest[vertex], 0});
  };
  const auto close = [&](const Call& root) {
    const auto edges = successors[root.vertex];
    const bool cyclic = open.size() > root.depth || std::ranges::find(edges, root.vertex) != edges.end();
    const ComponentId component = result.cyclic.add(cyclic);
    for (; open.size() >= root.depth; open.pop_back()) {
      result.of[open.back()] = component;
      members.emplace_back(component, open.back());
    }
  };

  for (const Vertex root : lowest.ids()) {
    if (lowest[root] == 0) enter(root);
    while (!calls.empty()) {
      Call& call = calls.back();
      const auto edges = successors[call.vertex];
      if (call.next_edge == edges.size()) {
        if (lowest[call.vertex] == call.depth) close(call);
        calls.pop_back();
      } else if (const Vertex target = edges[call.next_edge]; lowest[target] == 0) {
        enter(target);
      } else {
        if (!result.of[target].valid()) lowest[call.vertex] = std::min(lowest[call.vertex], lowest[target]);
        ++call.next_edge;
      }
    }
  }
  result.members = {result.cyclic.size(), members};
  return result;
}

}  // namespace cyk
