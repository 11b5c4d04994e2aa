// The least solution of inclusions between sets, with one union for each: DeRemer and Pennello's "digraph" method.
#pragma once

#include "base/bits.h"
#include "base/budget.h"
#include "base/components.h"

namespace cyk {

// For each pair of `inclusions`, makes the first one's set include the second one's.
template <class Vertex>
void inherit(IndexVector<Vertex, Bits>& sets, const typename Groups<Vertex, Vertex>::Pairs& inclusions,
             Budget& budget) {
  const Groups<Vertex, Vertex> sources(sets.size(), inclusions);
  const Components<Vertex> components = find_components(sources);
  for (const ComponentId component : components.ids()) {
    budget.poll();
    const std::span<const Vertex> members = components.members[component];
    Bits& shared = sets[members.front()];
    // In a cycle, each member is the source of some other.
    for (const Vertex member : members) {
      for (const Vertex source : sources[member]) shared.insert_all(sets[source]);
    }
    for (const Vertex member : members.subspan(1)) sets[member] = shared;
  }
}

}  // namespace cyk
