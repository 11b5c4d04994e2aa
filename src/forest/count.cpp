#include "forest/count.h"

#include <algorithm>

#include "forest/components.h"

namespace cyk {

Count count_trees(const Chart& chart, Budget& budget) {
  if (!chart.accepted()) return Count(0);
  const Count one(1);
  IndexVector<NodeId, Count> counts;
  Reservation memory(budget, 0, "counting the trees");
  std::uint64_t heap_bytes = 0;
  bool infinite = false;
  for_each_component(chart, budget, [&](const ForestComponent& component) {
    infinite = component.cyclic;
    if (infinite) return false;
    counts.resize(component.node_count);
    const LinkedNode& node = component.members.front();
    Count& sum = counts[node.id];
    for (const Link& link : node.links) {
      sum.add_product(link.left.valid() ? counts[link.left] : one, link.right.valid() ? counts[link.right] : one);
    }
    if (const std::size_t bytes = sum.heap_bytes(); bytes > 0) {
      budget.poll();
      memory.resize((heap_bytes += bytes) + counts.capacity() * sizeof(Count));
    }
    return true;
  });
  return infinite ? Count::infinity() : counts.front();
}

bool has_infinitely_many_trees(const Chart& chart, Budget& budget) {
  const auto& cyclic = chart.form().unit_components().cyclic;
  if (!chart.accepted() || std::ranges::find(cyclic, true) == cyclic.end()) return false;
  bool infinite = false;
  for_each_component(chart, budget, [&](const ForestComponent& component) {
    infinite = component.cyclic;
    return !infinite;
  });
  return infinite;
}

}  // namespace cyk
