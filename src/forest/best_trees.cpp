#include "forest/best_trees.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace cyk {
namespace {

// Scores that differ by this share of their size differ only by rounding.
constexpr double kTieShare = 1e-14;
constexpr double kWidestTie = 1e-9;
// A node that needs another edge fetches those that lose up to this many times as much, and this much more.
constexpr double kSlackGrowth = 1.25;
constexpr double kSlackStep = 0.25;
constexpr double kAnySlack = kDiverges;
// With a cycle whose logarithm is above this, rounding might make best edges go round it.
constexpr double kNearlyFreeCycle = -0.01;

// Ties go as in a grammar without weights.
bool is_earlier_edge(Edge left, Edge right) {
  return std::tie(left.rule, right.split) < std::tie(right.rule, left.split);
}

bool is_better_edge(const ScoredEdge& left, const ScoredEdge& right) {
  return left.score != right.score ? left.score > right.score : is_earlier_edge(left.edge, right.edge);
}

double best_score(std::span<const ScoredEdge> edges) { return std::ranges::max(edges, {}, &ScoredEdge::score).score; }

}  // namespace

BestTrees::BestTrees(ScoredForest& forest, const FormWeights<ViterbiSemiring>& weights, Budget& budget)
    : forest_(forest),
      weights_(weights),
      form_(weights.form()),
      budget_(budget),
      memory_(budget, 0, "ranking the trees") {}

std::optional<Tree> BestTrees::next() {
  if (last_log_prob_) {
    offer_successors();
    if (!take_next_detour()) return std::nullopt;
  }
  Tree tree = build_tree();
  // Tied trees add the same weights in another order, which must not make the list seem unsorted.
  last_log_prob_ = tree.log_prob = std::min(*tree.log_prob, last_log_prob_.value_or(kDiverges));
  return tree;
}

NodeId BestTrees::number(Node node) {
  const NodeId fresh(choices_.size());
  const NodeId id = ids_.intern(hash_node(node), fresh, [&](NodeId known) { return choices_[known].node == node; });
  if (id == fresh) choices_.push_back({node});
  return id;
}

// Most nodes are only ever asked for their best few edges, so the others are fetched later. Ranks stay as they were.
void BestTrees::expand(NodeId id, double slack) {
  Choices& choices = choices_[id];
  if (choices.missing == kLogZero) return;
  const std::span<const ScoredEdge> known = edges_of(id).first(choices.ranked);
  std::vector<ScoredEdge> ranked(known.begin(), known.end());
  choices.first = edges_.size();
  edges_.insert(edges_.end(), ranked.begin(), ranked.end());
  choices.missing = forest_.expand(choices.node, slack, edges_);
  std::ranges::sort(ranked, is_earlier_edge, &ScoredEdge::edge);
  const auto repeats =
      std::ranges::remove_if(std::span(edges_).subspan(choices.first + choices.ranked), [&](const ScoredEdge& edge) {
        return std::ranges::binary_search(ranked, edge.edge, is_earlier_edge, &ScoredEdge::edge);
      });
  edges_.resize(edges_.size() - repeats.size());
  choices.count = static_cast<std::uint32_t>(edges_.size() - choices.first);
  account();
}

// Sorts twice as many each time that it runs out.
const ScoredEdge& BestTrees::ranked_edge(NodeId id, std::uint32_t rank) {
  if (choices_[id].ranked == 0) choose_best_edge(id);
  Choices& choices = choices_[id];
  const std::span<ScoredEdge> edges = edges_of(id);
  if (rank >= choices.ranked) {
    const std::uint32_t ranked = std::min(choices.count, 2 * rank + 2);
    std::partial_sort(edges.begin() + choices.ranked, edges.begin() + ranked, edges.end(), is_better_edge);
    choices.ranked = ranked;
  }
  return edges[rank];
}

void BestTrees::choose_best_edge(NodeId id) {
  const Node node = choices_[id].node;
  const ComponentId component = weights_.unit_steps().components().of[node.symbol];
  if (weights_.unit_steps().heaviest_cycle(component) > kNearlyFreeCycle) {
    choose_without_cycles(node, component);
    return;
  }
  expand(id, kWidestTie);
  const std::span<const ScoredEdge> edges = edges_of(id);
  const double best = best_score(edges);
  const double tied = best - std::min(kTieShare * (1 + std::abs(best)), kWidestTie);
  std::size_t chosen = edges.size();
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (edges[i].score >= tied && (chosen == edges.size() || is_earlier_edge(edges[i].edge, edges[chosen].edge))) {
      chosen = i;
    }
  }
  put_first(id, chosen);
}

// Chooses for a whole component over one span. It keeps taking the edge that loses least among those whose children
// in the component have theirs, as Prim's method grows a spanning tree.
void BestTrees::choose_without_cycles(Node node, ComponentId component) {
  struct Option {
    double loss;
    Edge edge;
    NodeId id;
    std::size_t index;
    std::uint32_t open_children = 0;
  };
  const Components<SymbolId>& components = weights_.unit_steps().components();
  std::vector<Option> options;
  std::multimap<SymbolId, std::size_t> needed_by;
  const auto is_later = [&](std::size_t left, std::size_t right) {
    return is_better_edge({options[right].edge, -options[right].loss}, {options[left].edge, -options[left].loss});
  };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(is_later)> ready(is_later);

  for (const SymbolId member : components.members[component]) {
    const NodeId id = number({member, node.start, node.end});
    expand(id, kAnySlack);
    const std::span<const ScoredEdge> edges = edges_of(id);
    const double best = best_score(edges);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      Option& option = options.emplace_back(Option{best - edges[i].score, edges[i].edge, id, i});
      const BinaryRule& rule = form_.rule(option.edge.rule);
      for (const Node child : {left_child(rule, node, option.edge), right_child(rule, node, option.edge)}) {
        if (!child.symbol.valid() || child.start != node.start || child.end != node.end) continue;
        if (components.of[child.symbol] != component) continue;
        ++option.open_children;
        needed_by.emplace(child.symbol, options.size() - 1);
      }
      if (option.open_children == 0) ready.push(options.size() - 1);
    }
  }
  while (!ready.empty()) {
    const Option& option = options[ready.top()];
    ready.pop();
    if (choices_[option.id].ranked != 0) continue;
    put_first(option.id, option.index);
    for (auto [entry, end] = needed_by.equal_range(choices_[option.id].node.symbol); entry != end; ++entry) {
      if (--options[entry->second].open_children == 0) ready.push(entry->second);
    }
  }
}

void BestTrees::put_first(NodeId id, std::size_t index) {
  std::swap(edges_of(id).front(), edges_of(id)[index]);
  choices_[id].ranked = 1;
}

// A lower bound, if that edge is not fetched yet.
double BestTrees::loss_of(DetourId earlier, NodeId node, std::uint32_t rank) {
  const double score = rank < choices_[node].count ? ranked_edge(node, rank).score : choices_[node].missing;
  return std::max(edges_of(node).front().score - score, 0.0) + (earlier.valid() ? detours_[earlier].loss : 0);
}

void BestTrees::offer(DetourId earlier, std::uint32_t step, NodeId node, std::uint32_t rank) {
  const double loss = loss_of(earlier, node, rank);
  if (loss != kDiverges)
    queue_.emplace(loss, detours_.add({loss, earlier, step, node, rank, rank >= choices_[node].count}));
}

bool BestTrees::take_next_detour() {
  while (!queue_.empty()) {
    const DetourId id = queue_.top().second;
    queue_.pop();
    const Detour detour = detours_[id];
    if (!detour.pending) {
      current_ = id;
      return true;
    }
    // Another detour may have fetched more since.
    if (detour.rank >= choices_[detour.node].count &&
        loss_of(detour.earlier, detour.node, detour.rank) <= detour.loss) {
      expand(detour.node, kSlackGrowth * loss_of({}, detour.node, detour.rank) + kSlackStep);
    }
    offer(detour.earlier, detour.step, detour.node, detour.rank);
  }
  return false;
}

// Every tree follows exactly one other that is no worse: the one whose last detour is a rank less, or is missing.
void BestTrees::offer_successors() {
  std::uint32_t step = 0;
  if (current_.valid()) {
    const Detour last = detours_[current_];
    offer(last.earlier, last.step, last.node, last.rank + 1);
    step = last.step + 1;
  }
  for (; step < steps_.size(); ++step) offer(current_, step, steps_[step], 1);
  steps_.clear();
  current_ = {};
  account();
}

Tree BestTrees::build_tree() {
  std::vector<Detour> ahead;  // the next is last
  for (DetourId id = current_; id.valid(); id = detours_[id].earlier) ahead.push_back(detours_[id]);
  Tree tree{{}, 0.0};
  for (std::vector<Node> pending{forest_.root()}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    std::uint32_t rank = 0;
    if (!ahead.empty() && ahead.back().step == steps_.size()) {
      rank = ahead.back().rank;
      ahead.pop_back();
    }
    steps_.push_back(number(node));
    const Edge edge = ranked_edge(steps_.back(), rank).edge;
    const BinaryRule& rule = form_.rule(edge.rule);
    if (rule.source.valid()) {
      tree.rules.push_back(rule.source);
      *tree.log_prob += form_.grammar().rule(rule.source).weight > 0 ? weights_.rule(edge.rule) : kLogZero;
    }
    for (const Node child : {right_child(rule, node, edge), left_child(rule, node, edge)}) {
      if (is_inner(form_, child)) pending.push_back(child);
    }
    // With empty rules, a tree can be exponentially larger than its forest.
    if (steps_.size() == steps_.capacity()) account();
  }
  return tree;
}

void BestTrees::account() {
  budget_.poll();
  memory_.resize(choices_.capacity() * sizeof(Choices) + ids_.bytes() + edges_.capacity() * sizeof(ScoredEdge) +
                 detours_.capacity() * (sizeof(Detour) + sizeof(queue_.top())) +
                 2 * steps_.capacity() * (sizeof(NodeId) + sizeof(RuleId)));
}

}  // namespace cyk
