#include "engines/earley/walk_count.h"

#include <iterator>
#include <map>
#include <numeric>

#include "base/large_vector.h"
#include "engines/earley/forks.h"
#include "engines/earley/handover.h"
#include "semiring/count_product.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kTokensBetweenAccounts = 1 << 14;
constexpr std::size_t kEdgesBetweenAccounts = 1 << 12;
constexpr std::size_t kEdgesBeforeCollection = 1 << 10;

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
        handover_(automaton, derivations_, budget),
        forks_(automaton, derivations_, budget) {}

  Count run() {
    edges_.emplace_back();
    descend(forks_.from_root(root_), range_from(0, edges_), Count(1), root_.end);
    for (Position position = arrive(root_.end - 1); position > 0 && goes_on(); position = arrive(position - 1)) {
      if (position % kTokensBetweenAccounts == 0) account();
      if (tops_.size() == 1 && waiting_.empty()) {
        step_alone(position);
      } else {
        step_together(position);
      }
    }
    if (infinite_ || forks_.obstacle() == Forks::Obstacle::infinite) return Count::infinity();
    if (forks_.obstacle() == Forks::Obstacle::too_many) return count_root();
    add_up_equals(tops_);
    factors_.multiply(tops_.front().walks);
    return factors_.result();
  }

 private:
  Count count_root() {
    const Completion root = derivations_.completion_of(root_);
    handover_.take_shortest(root_.end, {&root, 1});
    return handover_.count();
  }

  bool goes_on() const { return !infinite_ && forks_.obstacle() == Forks::Obstacle::none; }

  // The next position that some walk has come to, from this one on. Those that wait there join the tops.
  Position arrive(Position position) {
    if (waiting_.empty() || (!tops_.empty() && waiting_.begin()->first != position)) return position;
    auto nearest = waiting_.extract(waiting_.begin());
    std::ranges::move(nearest.mapped(), std::back_inserter(tops_));
    return nearest.key();
  }

  // Every walk passes through this top, so its count is a factor of the whole, and no later edge is needed again.
  void step_alone(Position position) {
    StackEdge& edge = tops_.front();
    if (edge.walks.exceeds(1)) factors_.multiply(std::exchange(edge.walks, Count(1)));
    Range below = edge.below;
    for (; edges_.size() > below.first + below.size; edges_.pop_back()) {
      if (heap_bytes_ > 0) heap_bytes_ -= std::min(heap_bytes_, edges_.back().walks.heap_bytes());
    }
    const std::span<const Descent> descents = forks_.from(edge.top, position);
    if (descents.size() == 1 && only_opens(descents.front())) {
      const std::span<const OpenItem> opened = forks_.opened(descents.front());
      edge.below = push(opened.first(opened.size() - 1), below);
      edge.top = opened.back();
      return;
    }
    tops_.clear();
    descend(descents, below, Count(1), position);
  }

  static bool only_opens(const Descent& descent) {
    return descent.opened.size > 0 && !descent.trees.exceeds(1) && !descent.handed_over.symbol.valid();
  }

  void step_together(Position position) {
    if (edges_.size() > next_collection_) collect();
    arrived_.swap(tops_);
    tops_.clear();
    add_up_equals(arrived_);
    if (waiting_.empty()) {
      if (const Count common = take_common_factor(arrived_); common.exceeds(1)) factors_.multiply(common);
      if (arrived_.size() == 1) {
        arrived_.swap(tops_);
        step_alone(position);
        return;
      }
    }
    for (std::span<const StackEdge> rest = arrived_; !rest.empty();) {
      const OpenItem top = rest.front().top;
      const std::size_t alike = std::ranges::upper_bound(rest, top, {}, &StackEdge::top) - rest.begin();
      const StackEdge edge = alike == 1 ? rest.front() : merge(rest.first(alike));
      descend(forks_.from(top, position), edge.below, edge.walks, position);
      rest = rest.subspan(alike);
    }
    spend(tops_);
  }

  void descend(std::span<const Descent> descents, Range below, const Count& walks, Position position) {
    for (const Descent& descent : descents) {
      Count onward = product_of(walks, descent.trees);
      std::vector<StackEdge>& arrivals =
          descent.handed_over.symbol.valid() ? waiting_[hand_over(descent.handed_over, position, onward)] : tops_;
      if (const std::span<const OpenItem> opened = forks_.opened(descent); opened.empty()) {
        append_scaled(below, onward, arrivals);
      } else {
        arrivals.push_back({opened.back(), push(opened.first(opened.size() - 1), below), std::move(onward)});
      }
    }
  }

  // Multiplies `walks` by the node's trees, and returns its start.
  Position hand_over(Completion node, Position end, Count& walks) {
    const Position start = handover_.take_shortest(end, {&node, 1});
    const Count trees = handover_.count();
    infinite_ = infinite_ || trees.is_infinite();
    if (!infinite_) walks = product_of(walks, trees);
    derivations_.trim();
    return start;
  }

  template <class Visit>
  void for_each_top(Visit visit) {
    std::ranges::for_each(tops_, visit);
    for (auto& [position, tops] : waiting_) std::ranges::for_each(tops, visit);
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
    for_each_top([&](const StackEdge& top) { mark(top.below); });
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
    for_each_top([&](StackEdge& top) { top.below.first = new_place[top.below.first]; });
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
  Handover handover_;
  Forks forks_;
  bool infinite_ = false;
  CountProduct factors_;
  std::vector<StackEdge> edges_;
  std::vector<StackEdge> tops_;  // of the walks that have come to the present position
  std::map<Position, std::vector<StackEdge>, std::greater<>> waiting_;  // the same, for positions yet to come
  std::size_t heap_bytes_ = 0;                                          // of the counts in `edges_`
  std::size_t unaccounted_ = 0;
  std::size_t next_collection_ = kEdgesBeforeCollection;

  // Scratch.
  std::vector<StackEdge> arrived_;
  std::vector<StackEdge> merged_;
};

}  // namespace

Count count_walks(Automaton& automaton, Budget& budget, const Impatience& gives_up) {
  return WalkCounter(automaton, budget, gives_up).run();
}

}  // namespace cyk::earley
