#include "engines/earley/walk_count.h"

#include <map>
#include <numeric>

#include "base/large_vector.h"
#include "engines/earley/forks.h"
#include "engines/earley/handover.h"
#include "engines/earley/round_set.h"
#include "semiring/count_product.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kTokensBetweenAccounts = 1 << 14;
constexpr std::size_t kWorkBetweenAccounts = 1 << 12;
constexpr std::size_t kEdgesBeforeCollection = 1 << 10;
// Adding up long counts takes as long as following a way for each so many bytes.
constexpr std::size_t kBytesPerWay = 32;

// Some stacks with the same top.
struct Stacks {
  OpenItem top;
  Range below;  // of earlier edges: any of them may come next

  bool operator==(const Stacks&) const = default;
  std::uint64_t hash() const {
    return hash_mix(std::uint64_t{top.rule.value} << 32 | top.context.value, std::uint64_t{below.first} << 16);
  }
};

// And how many walks have led to each of them.
struct StackEdge {
  Stacks stacks;
  Count walks{0};
};

// Field by field: an edge that is first put together on the stack stalls the processor when it is copied.
[[gnu::always_inline]] inline void add_edge(std::vector<StackEdge>& edges, Stacks stacks, std::uint64_t walks) {
  StackEdge& edge = edges.emplace_back();
  edge.stacks.top = stacks.top;
  edge.stacks.below = stacks.below;
  edge.walks = Count(walks);
}

// Edges that are added up where their stacks are equal.
class EdgeSum {
 public:
  [[gnu::always_inline]] void add(Stacks stacks, const Count& walks, const Count& factor) {
    std::size_t place = 0;
    if (edges_.size() > kFewEdges) {
      place = hashed_place(stacks);
    } else {
      while (place < edges_.size() && edges_[place].stacks != stacks) ++place;
    }
    if (place == edges_.size()) add_edge(edges_, stacks, 0);
    edges_[place].walks.add_product(walks, factor);
  }
  void add_all(std::span<const StackEdge> edges, const Count& factor) {
    for (const StackEdge& edge : edges) add(edge.stacks, edge.walks, factor);
  }
  // It is then empty.
  void move_to(std::vector<StackEdge>& edges) {
    edges.swap(edges_);
    edges_.clear();
    places_.clear();
  }
  bool empty() const { return edges_.empty(); }
  std::size_t bytes() const { return places_.bytes() + bytes_of(edges_); }

 private:
  static constexpr std::size_t kFewEdges = 6;

  std::size_t hashed_place(Stacks stacks) {
    while (places_.size() < edges_.size()) places_.insert(edges_[places_.size()].stacks);
    return places_.insert(stacks);
  }

  RoundSet<Stacks> places_;
  std::vector<StackEdge> edges_;
};

// Divides their counts by it. It is 1 once they have outgrown a word.
Count take_common_factor(std::span<StackEdge> edges) {
  std::uint64_t common = 0;
  for (const StackEdge& edge : edges) {
    const std::uint64_t walks = edge.walks.as_word().value_or(1);
    common = walks == 1 ? 1 : std::gcd(common, walks);
    if (common == 1) return Count(1);
  }
  for (StackEdge& edge : edges) edge.walks = Count(edge.walks.as_word().value_or(common) / common);
  return Count(common);
}

class WalkCounter {
 public:
  WalkCounter(Automaton& automaton, Budget& budget, const Impatience& gives_up)
      : root_{automaton.stepper().grammar().form().start(), 0, static_cast<Position>(automaton.path().size() - 1)},
        budget_(budget),
        memory_(budget, 0, "counting the trees"),
        derivations_(automaton, budget, gives_up),
        handover_(automaton, derivations_, budget),
        forks_(automaton, derivations_, budget) {}

  Count run() {
    add_edge(edges_, {}, 1);
    position_ = root_.end;
    descend(forks_.from_root(root_), range_from(0, edges_), one_);
    for (move_on(); position_ > 0 && !infinite_ && forks_.obstacle() == Forks::Obstacle::none;) {
      if (position_ % kTokensBetweenAccounts == 0) account();
      if (tops_.size() == 1 && waiting_.empty()) {
        step_alone();
      } else {
        step_together();
      }
    }
    if (infinite_ || forks_.obstacle() == Forks::Obstacle::infinite) return Count::infinity();
    if (forks_.obstacle() == Forks::Obstacle::too_many) return count_root();
    factors_.multiply(tops_.front().walks);
    return factors_.result();
  }

 private:
  Count count_root() {
    const Completion root = derivations_.completion_of(root_);
    handover_.take_shortest(root_.end, {&root, 1});
    return handover_.count();
  }

  // To the next position that some walk has come to.
  void move_on() {
    --position_;
    if (!waiting_.empty() && (arrivals_.empty() || waiting_.begin()->first == position_)) {
      const auto nearest = waiting_.extract(waiting_.begin());
      forks_.trim();
      position_ = nearest.key();
      arrivals_.add_all(nearest.mapped(), one_);
    }
    arrivals_.move_to(tops_);
  }

  // Every walk passes through this top, so its count is a factor of the whole, and no later edge is needed again.
  void step_alone() {
    if (shared_.size() > next_collection_) collect();
    if (Count& walks = tops_.front().walks; walks.exceeds(1)) factors_.multiply(std::exchange(walks, one_));
    auto& [top, below] = tops_.front().stacks;
    for (; edges_.size() > below.first + below.size; edges_.pop_back()) {
      if (heap_bytes_ > 0) heap_bytes_ -= std::min(heap_bytes_, edges_.back().walks.heap_bytes());
    }
    const std::span<const Descent> descents = forks_.from(top, position_);
    if (descents.size() != 1 || descents.front().trees.exceeds(1) || descents.front().handed_over.symbol.valid()) {
      descend(descents, below, one_);
      move_on();
    } else if (const std::span<const OpenItem> opened = forks_.opened(descents.front()); opened.empty()) {
      const std::span<const StackEdge> uncovered = edges_in(below);
      tops_.assign(uncovered.begin(), uncovered.end());
      --position_;
    } else {
      tops_.front().stacks = push(opened, below, true);
      --position_;
    }
  }

  void step_together() {
    if (std::max(edges_.size(), shared_.size()) > next_collection_) collect();
    if (waiting_.empty()) {
      if (const Count common = take_common_factor(tops_); common.exceeds(1)) factors_.multiply(common);
    }
    const auto top_of = [](const StackEdge& edge) { return edge.stacks.top; };
    std::ranges::sort(tops_, {}, top_of);
    for (std::span<const StackEdge> rest = tops_; !rest.empty();) {
      const OpenItem top = top_of(rest.front());
      const std::size_t alike = std::ranges::upper_bound(rest, top, {}, top_of) - rest.begin();
      const StackEdge edge = alike == 1 ? rest.front() : merge(rest.first(alike));
      descend(forks_.from(top, position_), edge.stacks.below, edge.walks);
      rest = rest.subspan(alike);
    }
    move_on();
    spend(tops_, 1);
  }

  void descend(std::span<const Descent> descents, Range below, const Count& walks) {
    for (const Descent& descent : descents) {
      const std::span<const OpenItem> opened = forks_.opened(descent);
      if (descent.handed_over.symbol.valid()) {
        hand_over(descent, below, walks);
      } else if (!opened.empty()) {
        arrivals_.add(push(opened, below), walks, descent.trees);
      } else {
        arrivals_.add_all(edges_in(below), product_of(walks, descent.trees));
        spend(edges_in(below), 1);
      }
    }
  }

  void hand_over(const Descent& descent, Range below, const Count& walks) {
    const auto [start, trees] = count_node(descent.handed_over);
    infinite_ = infinite_ || trees.is_infinite();
    if (infinite_) return;
    const Count onward = product_of(product_of(walks, descent.trees), trees);
    if (const std::span<const OpenItem> opened = forks_.opened(descent); !opened.empty()) {
      waiting_[start].push_back({push(opened, below), onward});
      return;
    }
    for (const StackEdge& edge : edges_in(below))
      waiting_[start].push_back({edge.stacks, product_of(edge.walks, onward)});
  }

  // Its start and its trees.
  std::pair<Position, Count> count_node(Completion node) {
    const Phrase& phrase = handover_.shortest_phrase(position_, {&node, 1});
    if (const Count* known = known_counts_.find(phrase)) return {position_ - phrase.length(), *known};
    const Position start = handover_.take_shortest(position_, {&node, 1});
    const Count trees = handover_.count();
    if (start == position_ - phrase.length()) known_counts_.add(phrase, trees, trees.heap_bytes());
    return {start, trees};
  }

  std::span<const StackEdge> edges_in(Range range) const { return {edges_.data() + range.first, range.size}; }

  // At least one item.
  Stacks push(std::span<const OpenItem> items, Range below, bool is_alone = false) {
    if (edges_.size() + items.size() > edges_.capacity()) account(items.size());
    for (const OpenItem item : items.first(items.size() - 1)) {
      below = is_alone ? add_single({item, below}) : share_single({item, below});
    }
    return {items.back(), below};
  }

  Range add_single(Stacks stacks) {
    add_edge(edges_, stacks, 1);
    return range_from(edges_.size() - 1, edges_);
  }

  // Equal stacks must be the same edges, or the walks through a long run of `ws ws` would never be added up.
  Range share_single(Stacks stacks) {
    std::uint32_t& known = shared_place(stacks);
    if (known >= edges_.size() || edges_[known].stacks != stacks || edges_[known].walks.exceeds(1)) {
      known = add_single(stacks).first;
    }
    return {known, 1};
  }

  std::uint32_t& shared_place(Stacks stacks) {
    const std::size_t number = shared_.insert(stacks);
    if (number == shared_places_.size()) shared_places_.push_back(RuleId::kNone);
    return shared_places_[number];
  }

  // One edge for several with the same top.
  StackEdge merge(std::span<const StackEdge> tops) {
    std::size_t terms = 0;
    for (const StackEdge& top : tops) {
      merging_.add_all(edges_in(top.stacks.below), top.walks);
      terms += top.stacks.below.size;
    }
    merging_.move_to(merged_);
    spend(merged_, terms / merged_.size());
    Count common = take_common_factor(merged_);
    if (edges_.size() + merged_.size() > edges_.capacity()) account(merged_.size());
    for (StackEdge& edge : merged_) {
      heap_bytes_ += edge.walks.heap_bytes();
      edges_.push_back(std::move(edge));
    }
    return {{tops.front().stacks.top, range_from(edges_.size() - merged_.size(), edges_)}, std::move(common)};
  }

  // Drops the edges that no stack has any more. Ranges of several edges are equal if they overlap.
  void collect() {
    const auto for_each_top = [&](auto visit) {
      std::ranges::for_each(tops_, visit);
      for (auto& [position, tops] : waiting_) std::ranges::for_each(tops, visit);
    };
    std::vector<bool> live(edges_.size());
    std::vector<bool> begins_marked_range(edges_.size());
    const auto mark_below = [&](const StackEdge& edge) {
      const Range below = edge.stacks.below;
      if (below.size > 1 && begins_marked_range[below.first]) return;
      if (below.size > 1) begins_marked_range[below.first] = true;
      std::fill_n(live.begin() + below.first, below.size, true);
    };
    for_each_top(mark_below);
    for (std::size_t i = edges_.size(); i-- > 0;) {
      if (live[i]) mark_below(edges_[i]);
    }

    std::vector<std::uint32_t> new_place(edges_.size());
    const auto renumber = [&](StackEdge& edge) { edge.stacks.below.first = new_place[edge.stacks.below.first]; };
    std::uint32_t kept = 0;
    heap_bytes_ = 0;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      if (!live[i]) continue;
      StackEdge edge = std::move(edges_[i]);
      renumber(edge);
      heap_bytes_ += edge.walks.heap_bytes();
      new_place[i] = kept;
      edges_[kept++] = std::move(edge);
    }
    edges_.resize(kept);
    for_each_top(renumber);
    shared_.clear();
    for (const std::uint32_t place : std::exchange(shared_places_, {})) {
      if (place < live.size() && live[place]) shared_place(edges_[new_place[place]].stacks) = new_place[place];
    }
    next_collection_ = kEdgesBeforeCollection + 2 * edges_.size();
  }

  // For sums of so many terms each.
  void spend(std::span<const StackEdge> sums, std::size_t terms) {
    std::size_t work = sums.size();
    for (const StackEdge& sum : sums) {
      if (!sum.walks.as_word()) work += 2 + sum.walks.heap_bytes() / kBytesPerWay;
    }
    derivations_.spend(work * terms);
    unaccounted_ += work * terms;
    if (unaccounted_ > kWorkBetweenAccounts) account();
  }

  // Also makes room for more edges.
  void account(std::size_t more = 0) {
    unaccounted_ = 0;
    budget_.poll();
    const std::size_t needed = edges_.size() + more;
    const std::size_t capacity = needed > edges_.capacity() ? needed + needed / 2 : edges_.capacity();
    memory_.resize(capacity * sizeof(StackEdge) + heap_bytes_ + bytes_of(tops_) + arrivals_.bytes() + merging_.bytes() +
                   bytes_of(merged_) + shared_.bytes() + bytes_of(shared_places_) + forks_.bytes() +
                   known_counts_.bytes() + factors_.heap_bytes());
    reserve_large(edges_, capacity);
  }

  const Count one_{1};
  Node root_;
  Budget& budget_;
  Reservation memory_;
  Derivations derivations_;
  Handover handover_;
  Forks forks_;
  PhraseCache<Count> known_counts_;
  bool infinite_ = false;
  CountProduct factors_;

  Position position_ = 0;
  std::vector<StackEdge> edges_;
  std::vector<StackEdge> tops_;                                         // of the walks that have come to that position
  EdgeSum arrivals_;                                                    // the same for the position before
  std::map<Position, std::vector<StackEdge>, std::greater<>> waiting_;  // and for the starts of what was handed over
  RoundSet<Stacks> shared_;
  std::vector<std::uint32_t> shared_places_;  // in `edges_`, unless that has been cut short since
  std::size_t heap_bytes_ = 0;                // of the counts in `edges_`
  std::size_t unaccounted_ = 0;
  std::size_t next_collection_ = kEdgesBeforeCollection;

  // Scratch.
  EdgeSum merging_;
  std::vector<StackEdge> merged_;
};

}  // namespace

Count count_walks(Automaton& automaton, Budget& budget, const Impatience& gives_up) {
  return WalkCounter(automaton, budget, gives_up).run();
}

}  // namespace cyk::earley
