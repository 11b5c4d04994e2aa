// For counting: all the ways down from each item at each transition, found when they are first asked for.
//
// In a dense stretch there are exponentially many. Then they stop at the nodes that have a choice and only one origin,
// which are counted apart.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "base/error.h"
#include "engines/earley/derivations.h"
#include "engines/earley/rivals.h"
#include "semiring/count.h"

namespace cyk::earley {

// An item whose right child a walk is in.
struct OpenItem {
  BinaryRuleId rule;  // none at the bottom of the stack
  ContextId context;

  friend auto operator<=>(const OpenItem&, const OpenItem&) = default;
};

// Of some vector.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t size = 0;

  friend auto operator<=>(const Range&, const Range&) = default;
};

template <class T>
Range range_from(std::size_t first, const std::vector<T>& values) {
  if (values.size() > RuleId::kNone) throw Error(Fault::limit, "the forest has more than four billion edges");
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(values.size() - first)};
}

// One way down from an item.
struct Descent {
  Range opened;            // items, the outermost first
  Count trees;             // of the empty children on the way
  Completion handed_over;  // without a symbol if it reaches the token before
};

class Forks {
 public:
  enum class Obstacle { none, infinite, too_many };

  Forks(Automaton& automaton, Derivations& derivations, Budget& budget);

  // After an obstacle, descents are missing.
  Obstacle obstacle() const { return obstacle_; }
  std::span<const OpenItem> opened(const Descent& descent) const {
    return {opened_.data() + descent.opened.first, descent.opened.size};
  }
  std::size_t bytes() const { return bytes_of(first_fork_) + cache_bytes(); }

  // Frees what it can, if it has grown large. No descent may be in use.
  void trim();

  // Both are valid until the next call.
  std::span<const Descent> from_root(Node root);
  std::span<const Descent> from(OpenItem item, Position position) {
    for (ForkId id = first_fork_[path_[position]]; id.valid(); id = forks_[id].next) {
      if (forks_[id].item == item) return descents(forks_[id].descents);
    }
    return descents(plan(item, position));
  }

 private:
  using ForkId = Index<struct ForkTag>;
  struct Fork {
    OpenItem item;
    Range descents;
    TransitionId transition;
    ForkId next;  // at the same transition
  };
  // A descent that has come as far as `node`.
  struct Branch {
    Completion node;
    std::size_t height = 0;  // of `trail_`, before `opens`
    OpenItem opens;
    Count trees{1};
  };

  std::span<const Descent> descents(Range range) const { return {descents_.data() + range.first, range.size}; }
  std::size_t cache_bytes() const;
  Range plan(OpenItem item, Position position);
  void forget();
  Range descend_from_tops(Position position);
  bool follow_branches(Position position, bool hands_over);
  bool has_one_origin(Completion node);
  void split(const Branch& branch);
  const Count& empty_trees(SymbolId symbol);

  Automaton& automaton_;
  const BinaryForm& form_;
  const Path& path_;
  Derivations& derivations_;
  Budget& budget_;
  std::optional<Rivals> rivals_;
  bool has_handovers_ = false;
  Obstacle obstacle_ = Obstacle::none;
  std::map<SymbolId, Count> empty_trees_;
  IndexVector<TransitionId, ForkId> first_fork_;
  IndexVector<ForkId, Fork> forks_;
  std::vector<Descent> descents_;
  std::vector<OpenItem> opened_;

  // Scratch.
  std::vector<Way> ways_;
  std::vector<Completion> tops_;
  std::vector<Branch> branches_;
  std::vector<OpenItem> trail_;
};

}  // namespace cyk::earley
