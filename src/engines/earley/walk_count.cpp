#include "engines/earley/walk_count.h"

#include <map>
#include <numeric>

#include "base/error.h"
#include "base/large_vector.h"
#include "engines/earley/derivations.h"
#include "forest/count.h"
#include "semiring/count_product.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kMostDescentsInFork = 1 << 10;
constexpr std::size_t kMostForkBytes = std::size_t{16} << 20;
constexpr std::size_t kTokensBetweenAccounts = 1 << 14;
constexpr std::size_t kEdgesBetweenAccounts = 1 << 12;
constexpr std::size_t kEdgesBeforeCollection = 1 << 10;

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

// One way down from an item to the token before.
struct Descent {
  Range opened;  // items, the outermost first
  Count trees;   // of the empty children on the way
};

// The descents from each item at each transition, found when they are first asked for.
class Forks {
 public:
  enum class Obstacle { none, infinite, too_many };

  Forks(Automaton& automaton, Derivations& derivations, Budget& budget)
      : form_(automaton.stepper().grammar().form()),
        path_(automaton.path()),
        derivations_(derivations),
        budget_(budget),
        first_fork_(automaton.transitions().size()) {}

  // After an obstacle, descents are missing.
  Obstacle obstacle() const { return obstacle_; }
  std::span<const OpenItem> opened(const Descent& descent) const {
    return {opened_.data() + descent.opened.first, descent.opened.size};
  }
  std::size_t bytes() const { return bytes_of(first_fork_) + cache_bytes(); }

  // Both are valid until the next call.
  std::span<const Descent> from_root(Node root) {
    branches_.push_back({derivations_.completion_of(root)});
    return descents(follow_branches(root.end));
  }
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
  std::size_t cache_bytes() const {
    return forks_.size() * sizeof(Fork) + descents_.size() * sizeof(Descent) + opened_.size() * sizeof(OpenItem);
  }

  Range plan(OpenItem item, Position position) {
    if (cache_bytes() > kMostForkBytes) forget();
    derivations_.trim();
    derivations_.list_ways(position, derivations_.target_of_item(item.rule, item.context), ways_);
    for (const Way& way : ways_) branches_.push_back({way.child});
    const Range found = follow_branches(position);
    const TransitionId transition = path_[position];
    first_fork_[transition] = forks_.add({item, found, transition, first_fork_[transition]});
    return found;
  }

  void forget() {
    for (const Fork& fork : forks_) first_fork_[fork.transition] = {};
    forks_.clear();
    descents_.clear();
    opened_.clear();
  }

  Range follow_branches(Position position) {
    const std::size_t first = descents_.size();
    while (!branches_.empty() && obstacle_ == Obstacle::none) {
      Branch branch = std::move(branches_.back());
      branches_.pop_back();
      trail_.resize(branch.height);
      if (branch.opens.rule.valid()) trail_.push_back(branch.opens);
      if (form_.on_unit_cycle(branch.node.symbol)) {
        obstacle_ = Obstacle::infinite;
      } else if (!form_.is_terminal(branch.node.symbol)) {
        split(branch, position);
      } else if (descents_.size() - first == kMostDescentsInFork) {
        obstacle_ = Obstacle::too_many;
      } else {
        budget_.require(2 * (opened_.size() + trail_.size()) * sizeof(OpenItem), "counting the trees");
        opened_.insert(opened_.end(), trail_.begin(), trail_.end());
        descents_.push_back({range_from(opened_.size() - trail_.size(), opened_), std::move(branch.trees)});
      }
    }
    branches_.clear();
    return range_from(first, descents_);
  }

  void split(const Branch& branch, Position position) {
    derivations_.list_ways(position, derivations_.target_of(branch.node), ways_);
    for (const Way& way : ways_) {
      const BinaryRule& rule = form_.rule(way.rule);
      Branch below{way.child, trail_.size(), {}, branch.trees};
      if (way.role == Role::pair) {
        below.opens = {way.rule, branch.node.context};
      } else if (rule.is_pair()) {
        const Count& empty = empty_trees(way.role == Role::right ? rule.left : rule.right);
        if (empty.is_infinite()) {
          obstacle_ = Obstacle::infinite;
          return;
        }
        below.trees = product_of(branch.trees, empty);
      }
      branches_.push_back(std::move(below));
    }
  }

  const Count& empty_trees(SymbolId symbol) {
    const auto [entry, fresh] = empty_trees_.try_emplace(symbol);
    if (fresh) entry->second = count_trees(Subforest(form_, derivations_, {symbol, 0, 0}), budget_);
    return entry->second;
  }

  const BinaryForm& form_;
  const Path& path_;
  Derivations& derivations_;
  Budget& budget_;
  Obstacle obstacle_ = Obstacle::none;
  std::map<SymbolId, Count> empty_trees_;
  IndexVector<TransitionId, ForkId> first_fork_;
  IndexVector<ForkId, Fork> forks_;
  std::vector<Descent> descents_;
  std::vector<OpenItem> opened_;

  // Scratch.
  std::vector<Way> ways_;
  std::vector<Branch> branches_;
  std::vector<OpenItem> trail_;
};

// Some stacks with the same top, and how many walks have led to each.
struct StackEdge {
  OpenItem top;
  Range below;  // of earlier edges: any of them may come next
  Count walks{1};
};

class WalkCounter {
 public:
  WalkCounter(Automaton& automaton, Budget& budget, const Impatience& gives_up)
      : root_{automaton.stepper().grammar().form().start(), 0, static_cast<Position>(automaton.path().size() - 1)},
        budget_(budget),
        memory_(budget, 0, "counting the trees"),
        derivations_(automaton, budget, gives_up),
        forks_(automaton, derivations_, budget) {}

  std::optional<Count> run() {
    edges_.emplace_back();
    descend(forks_.from_root(root_), range_from(0, edges_), Count(1));
    for (Position position = root_.end - 1; position > 0 && forks_.obstacle() == Forks::Obstacle::none; --position) {
      if (position % kTokensBetweenAccounts == 0) account();
      if (tops_.size() == 1) {
        step_alone(position);
      } else {
        step_together(position);
      }
    }
    if (forks_.obstacle() == Forks::Obstacle::too_many) return std::nullopt;
    if (forks_.obstacle() == Forks::Obstacle::infinite) return Count::infinity();
    add_up_equals(tops_);
    factors_.multiply(tops_.front().walks);
    return factors_.result();
  }

 private:
  // Every walk passes through this top, so its count is a factor of the whole, and no later edge is needed again.
  void step_alone(Position position) {
    StackEdge& edge = tops_.front();
    if (edge.walks.exceeds(1)) factors_.multiply(std::exchange(edge.walks, Count(1)));
    Range below = edge.below;
    for (; edges_.size() > below.first + below.size; edges_.pop_back()) {
      if (heap_bytes_ > 0) heap_bytes_ -= std::min(heap_bytes_, edges_.back().walks.heap_bytes());
    }
    const std::span<const Descent> descents = forks_.from(edge.top, position);
    if (descents.size() == 1 && descents.front().opened.size > 0 && !descents.front().trees.exceeds(1)) {
      const std::span<const OpenItem> opened = forks_.opened(descents.front());
      edge.below = push(opened.first(opened.size() - 1), below);
      edge.top = opened.back();
      return;
    }
    tops_.clear();
    descend(descents, below, Count(1));
  }

  void step_together(Position position) {
    if (edges_.size() > next_collection_) collect();
    arrived_.swap(tops_);
    tops_.clear();
    add_up_equals(arrived_);
    if (const Count common = take_common_factor(arrived_); common.exceeds(1)) factors_.multiply(common);
    if (arrived_.size() == 1) {
      arrived_.swap(tops_);
      step_alone(position);
      return;
    }
    for (std::span<const StackEdge> rest = arrived_; !rest.empty();) {
      const OpenItem top = rest.front().top;
      const std::size_t alike = std::ranges::upper_bound(rest, top, {}, &StackEdge::top) - rest.begin();
      const StackEdge edge = alike == 1 ? rest.front() : merge(rest.first(alike));
      descend(forks_.from(top, position), edge.below, edge.walks);
      rest = rest.subspan(alike);
    }
    spend(tops_);
  }

  void descend(std::span<const Descent> descents, Range below, const Count& walks) {
    for (const Descent& descent : descents) {
      Count onward = product_of(walks, descent.trees);
      if (const std::span<const OpenItem> opened = forks_.opened(descent); opened.empty()) {
        append_scaled(below, onward, tops_);
      } else {
        tops_.push_back({opened.back(), push(opened.first(opened.size() - 1), below), std::move(onward)});
      }
    }
  }

  Range push(std::span<const OpenItem> items, Range below) {
    if (edges_.size() + items.size() > edges_.capacity()) account(items.size());
    for (const OpenItem item : items) {
      edges_.push_back({item, below});
      below = range_from(edges_.size() - 1, edges_);
    }
    return below;
  }

  // One edge for several with the same top.
  StackEdge merge(std::span<const StackEdge> tops) {
    merged_.clear();
    for (const StackEdge& top : tops) append_scaled(top.below, top.walks, merged_);
    spend(merged_);
    add_up_equals(merged_);
    Count common = take_common_factor(merged_);
    if (edges_.size() + merged_.size() > edges_.capacity()) account(merged_.size());
    for (StackEdge& edge : merged_) {
      heap_bytes_ += edge.walks.heap_bytes();
      edges_.push_back(std::move(edge));
    }
    return {tops.front().top, range_from(edges_.size() - merged_.size(), edges_), std::move(common)};
  }

  // Divides their counts by it. It is 1 once they have outgrown a word.
  static Count take_common_factor(std::span<StackEdge> edges) {
    std::uint64_t common = 0;
    for (const StackEdge& edge : edges) {
      common = std::gcd(common, edge.walks.as_word().value_or(1));
      if (common == 1) return Count(1);
    }
    for (StackEdge& edge : edges) edge.walks = Count(edge.walks.as_word().value_or(common) / common);
    return Count(common);
  }

  // Drops the edges that no stack has any more. Ranges that overlap are equal.
  void collect() {
    std::vector<bool> live(edges_.size());
    const auto mark = [&](Range range) {
      if (range.size > 0 && !live[range.first]) std::fill_n(live.begin() + range.first, range.size, true);
    };
    for (const StackEdge& top : tops_) mark(top.below);
    for (std::size_t i = edges_.size(); i-- > 0;) {
      if (live[i]) mark(edges_[i].below);
    }
    std::vector<std::uint32_t> new_place(edges_.size());
    std::uint32_t kept = 0;
    heap_bytes_ = 0;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      if (!live[i]) continue;
      StackEdge edge = std::move(edges_[i]);
      edge.below.first = new_place[edge.below.first];
      heap_bytes_ += edge.walks.heap_bytes();
      new_place[i] = kept;
      edges_[kept++] = std::move(edge);
    }
    edges_.resize(kept);
    for (StackEdge& top : tops_) top.below.first = new_place[top.below.first];
    next_collection_ = kEdgesBeforeCollection + 2 * edges_.size();
  }

  void append_scaled(Range range, const Count& factor, std::vector<StackEdge>& to) const {
    for (const StackEdge& edge : std::span(edges_).subspan(range.first, range.size)) {
      to.push_back({edge.top, edge.below, product_of(edge.walks, factor)});
    }
  }

  // Sorts them too.
  static void add_up_equals(std::vector<StackEdge>& edges) {
    const auto stacks = [](const StackEdge& edge) { return std::pair(edge.top, edge.below); };
    std::ranges::sort(edges, {}, stacks);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (kept > 0 && stacks(edges[kept - 1]) == stacks(edges[i])) {
        edges[kept - 1].walks.add_product(edges[i].walks, Count(1));
      } else if (kept++ != i) {
        edges[kept - 1] = std::move(edges[i]);
      }
    }
    edges.resize(kept);
  }

  void spend(std::span<const StackEdge> made) {
    constexpr std::size_t kWaysPerEdge = 3;
    constexpr std::size_t kBytesPerWay = 32;
    std::size_t work = kWaysPerEdge * made.size();
    for (const StackEdge& edge : made) work += edge.walks.heap_bytes() / kBytesPerWay;
    derivations_.spend(work);
    unaccounted_ += work;
    if (unaccounted_ > kEdgesBetweenAccounts) account();
  }

  // Also makes room for more edges.
  void account(std::size_t more = 0) {
    unaccounted_ = 0;
    budget_.poll();
    const std::size_t needed = edges_.size() + more;
    const std::size_t capacity = needed > edges_.capacity() ? needed + needed / 2 : edges_.capacity();
    memory_.resize(capacity * sizeof(StackEdge) + heap_bytes_ + bytes_of(tops_) + bytes_of(arrived_) +
                   bytes_of(merged_) + forks_.bytes() + factors_.heap_bytes());
    reserve_large(edges_, capacity);
  }

  Node root_;
  Budget& budget_;
  Reservation memory_;
  Derivations derivations_;
  Forks forks_;
  CountProduct factors_;
  std::vector<StackEdge> edges_;
  std::vector<StackEdge> tops_;  // of the walks that have come to the present position
  std::size_t heap_bytes_ = 0;   // of the counts in `edges_`
  std::size_t unaccounted_ = 0;
  std::size_t next_collection_ = kEdgesBeforeCollection;

  // Scratch.
  std::vector<StackEdge> arrived_;
  std::vector<StackEdge> merged_;
};

}  // namespace

std::optional<Count> count_walks(Automaton& automaton, Budget& budget, const Impatience& gives_up) {
  return WalkCounter(automaton, budget, gives_up).run();
}

}  // namespace cyk::earley
