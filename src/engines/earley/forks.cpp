#include "engines/earley/forks.h"

#include "forest/count.h"
#include "semiring/count_product.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kFewDescents = 32;
constexpr std::size_t kMostDescents = 1 << 10;
// Each is counted by itself, though they may share most of their forests.
constexpr std::size_t kMostHandoversInFork = 4;
constexpr std::size_t kMostForkBytes = std::size_t{16} << 20;

}  // namespace

Forks::Forks(Automaton& automaton, Derivations& derivations, Budget& budget)
    : automaton_(automaton),
      form_(automaton.stepper().grammar().form()),
      path_(automaton.path()),
      derivations_(derivations),
      budget_(budget),
      first_fork_(automaton.transitions().size()) {}

std::size_t Forks::cache_bytes() const {
  return forks_.size() * sizeof(Fork) + descents_.size() * sizeof(Descent) + opened_.size() * sizeof(OpenItem);
}

std::span<const Descent> Forks::from_root(Node root) {
  tops_.assign(1, derivations_.completion_of(root));
  return descents(descend_from_tops(root.end));
}

Range Forks::plan(OpenItem item, Position position) {
  trim();
  derivations_.list_ways(position, derivations_.target_of_item(item.rule, item.context), ways_);
  tops_.clear();
  for (const Way& way : ways_) tops_.push_back(way.child);
  const Range found = descend_from_tops(position);
  const TransitionId transition = path_[position];
  first_fork_[transition] = forks_.add({item, found, transition, first_fork_[transition]});
  return found;
}

// A descent that hands a node over relies on the ways that were unfolded for it.
void Forks::trim() {
  if ((derivations_.trim() && has_handovers_) || cache_bytes() > kMostForkBytes) forget();
}

void Forks::forget() {
  has_handovers_ = false;
  for (const Fork& fork : forks_) first_fork_[fork.transition] = {};
  forks_.clear();
  descents_.clear();
  opened_.clear();
}

Range Forks::descend_from_tops(Position position) {
  const std::size_t first = descents_.size();
  const std::size_t first_opened = opened_.size();
  for (const bool hands_over : {false, true}) {
    if (follow_branches(position, hands_over)) return range_from(first, descents_);
    descents_.erase(descents_.begin() + static_cast<std::ptrdiff_t>(first), descents_.end());
    opened_.resize(first_opened);
  }
  obstacle_ = Obstacle::too_many;
  return {};
}

// False if there are too many.
bool Forks::follow_branches(Position position, bool hands_over) {
  const std::size_t full_size = descents_.size() + (hands_over ? kMostDescents : kFewDescents);
  std::size_t handovers = 0;
  branches_.clear();
  for (const Completion top : tops_) branches_.push_back({top});
  while (!branches_.empty() && obstacle_ == Obstacle::none) {
    Branch branch = std::move(branches_.back());
    branches_.pop_back();
    trail_.resize(branch.height);
    if (branch.opens.rule.valid()) trail_.push_back(branch.opens);
    if (form_.on_unit_cycle(branch.node.symbol)) {
      obstacle_ = Obstacle::infinite;
      break;
    }
    const bool is_token = form_.is_terminal(branch.node.symbol);
    if (!is_token) {
      derivations_.list_ways(position, derivations_.target_of(branch.node), ways_);
      if (!hands_over || ways_.size() == 1 || !has_one_origin(branch.node)) {
        split(branch);
        continue;
      }
      ++handovers;
      has_handovers_ = true;
    }
    if (descents_.size() == full_size || handovers > kMostHandoversInFork) return false;
    budget_.require(2 * (opened_.size() + trail_.size()) * sizeof(OpenItem), "counting the trees");
    opened_.insert(opened_.end(), trail_.begin(), trail_.end());
    descents_.push_back({range_from(opened_.size() - trail_.size(), opened_), std::move(branch.trees),
                         is_token ? Completion() : branch.node});
  }
  return true;
}

bool Forks::has_one_origin(Completion node) {
  if (!rivals_) rivals_.emplace(automaton_, budget_);
  return !rivals_->have_overlaps(node.context);
}

// By `ways_`.
void Forks::split(const Branch& branch) {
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

const Count& Forks::empty_trees(SymbolId symbol) {
  const auto [entry, fresh] = empty_trees_.try_emplace(symbol);
  if (fresh) entry->second = count_trees(Subforest(form_, derivations_, {symbol, 0, 0}), budget_);
  return entry->second;
}

}  // namespace cyk::earley
