// Nederhof's construction for strongly regular grammars, and then the subset construction.
#include "formats/expressions/automaton.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/components.h"
#include "base/text.h"

namespace cyk::expressions {
namespace {

using NodeId = Index<struct AutomatonNodeTag>;
using NodeSet = std::vector<NodeId>;

// What an entry of a map costs, in steps of a loop.
constexpr std::size_t kNodeSteps = 20;

struct Nondeterministic {
  struct Node {
    std::vector<NodeId> free_moves;
    std::vector<std::pair<SymbolId, NodeId>> moves;
  };
  static constexpr NodeId kFirst{0};
  static constexpr NodeId kLast{1};

  IndexVector<NodeId, Node> nodes = IndexVector<NodeId, Node>(2);
};

// The part of the grammar that one symbol reaches, under numbers of its own, from 0.
struct Subgrammar {
  IndexVector<SymbolId, SymbolId> originals;
  IndexVector<SymbolId, Bodies> bodies;
  Components<SymbolId> components;
};

Subgrammar reached_from(const PlainRules& rules, SymbolId root, Allowance& allowance) {
  Subgrammar part{{root}};
  std::map<SymbolId, SymbolId> numbers{{root, SymbolId(0)}};
  Groups<SymbolId, SymbolId>::Pairs uses;
  while (part.bodies.size() < part.originals.size()) {
    const SymbolId head = part.bodies.add(rules.bodies(part.originals[SymbolId(part.bodies.size())]));
    for (Body& body : part.bodies[head]) {
      allowance.spend(kNodeSteps + body.size());
      for (SymbolId& symbol : body) {
        const auto [entry, fresh] = numbers.try_emplace(symbol, part.originals.size());
        if (fresh) part.originals.push_back(symbol);
        uses.emplace_back(head, symbol = entry->second);
      }
    }
  }
  part.components = find_components(Groups<SymbolId, SymbolId>(part.originals.size(), uses));
  return part;
}

class Unfolder {
 public:
  Unfolder(const PlainRules& rules, SymbolId root, Allowance& allowance)
      : symbols_(rules.symbols()), allowance_(allowance), part_(reached_from(rules, root, allowance)) {}

  Nondeterministic unfold() && {
    open_.push_back({Nondeterministic::kFirst, SymbolId(0), Nondeterministic::kLast});
    while (!open_.empty()) {
      const Path path = open_.back();
      open_.pop_back();
      if (symbols_.is_terminal(part_.originals[path.symbol])) {
        result_.nodes[path.from].moves.emplace_back(part_.originals[path.symbol], path.to);
      } else if (part_.components.cyclic[part_.components.of[path.symbol]]) {
        unfold_recursion(path);
      } else {
        for (const Body& body : part_.bodies[path.symbol]) connect(path.from, body, path.to);
      }
    }
    return std::move(result_);
  }

 private:
  struct Path {
    NodeId from;
    SymbolId symbol;
    NodeId to;
  };

  void connect(NodeId from, std::span<const SymbolId> symbols, NodeId to) {
    allowance_.spend(kNodeSteps * (symbols.size() + 1));
    if (symbols.empty()) result_.nodes[from].free_moves.push_back(to);
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      const NodeId next = i + 1 == symbols.size() ? to : result_.nodes.add({});
      open_.push_back({std::exchange(from, next), symbols[i], next});
    }
  }

  bool recurs_only_at(ComponentId component, bool left) const {
    for (const SymbolId member : part_.components.members[component]) {
      for (const Body& body : part_.bodies[member]) {
        for (std::size_t i = 0; i < body.size(); ++i) {
          if (part_.components.of[body[i]] == component && i != (left ? 0 : body.size() - 1)) return false;
        }
      }
    }
    return true;
  }

  // A node for each member: the place after it under left recursion, and before it under right recursion.
  void unfold_recursion(const Path& path) {
    const ComponentId component = part_.components.of[path.symbol];
    const std::span<const SymbolId> members = part_.components.members[component];
    const bool left = recurs_only_at(component, true);
    if (!left && !recurs_only_at(component, false)) {
      const auto is_visible = [this](SymbolId member) { return !symbols_.symbol(part_.originals[member]).hidden; };
      const auto culprit = std::ranges::find_if(members, is_visible);
      throw DifferenceFault{
          fmt::format("in A - B, B must be regular, and here it has {}, which nests within itself",
                      culprit == members.end() ? "a difference" : quote(symbols_.name(part_.originals[*culprit])))};
    }
    std::map<SymbolId, NodeId> nodes;
    for (const SymbolId member : members) nodes[member] = result_.nodes.add({});
    for (const SymbolId member : members) {
      for (const std::span<const SymbolId> body : part_.bodies[member]) {
        const auto inner = body.empty() ? nodes.end() : nodes.find(left ? body.front() : body.back());
        if (inner == nodes.end()) {
          left ? connect(path.from, body, nodes[member]) : connect(nodes[member], body, path.to);
        } else {
          left ? connect(inner->second, body.subspan(1), nodes[member])
               : connect(nodes[member], body.first(body.size() - 1), inner->second);
        }
      }
    }
    left ? connect(nodes[path.symbol], {}, path.to) : connect(path.from, {}, nodes[path.symbol]);
  }

  const Grammar& symbols_;
  Allowance& allowance_;
  Subgrammar part_;
  std::vector<Path> open_;
  Nondeterministic result_;
};

class Determiniser {
 public:
  Determiniser(const Grammar& symbols, Nondeterministic source, Allowance& allowance)
      : symbols_(symbols), source_(std::move(source)), allowance_(allowance), seen_(source_.nodes.size()) {}

  Automaton determinise() && {
    state_of({});
    state_of({Nondeterministic::kFirst});
    for (std::size_t done = 0; done < sets_.size(); ++done) {
      std::vector<Automaton::Move> moves = moves_from(*sets_[done]);
      result_.states[StateId(done)].moves = std::move(moves);
    }
    return std::move(result_);
  }

 private:
  StateId state_of(const NodeSet& targets) {
    NodeSet closure;
    const auto reach = [&](NodeId node) {
      if (!seen_[node]) closure.push_back(node);
      seen_[node] = true;
    };
    std::ranges::for_each(targets, reach);
    for (std::size_t done = 0; done < closure.size();)
      std::ranges::for_each(source_.nodes[closure[done++]].free_moves, reach);
    for (const NodeId node : closure) seen_[node] = false;
    std::ranges::sort(closure);
    allowance_.spend(kNodeSteps + closure.size());
    const bool accepting = std::ranges::binary_search(closure, Nondeterministic::kLast);
    const auto [entry, fresh] = states_.try_emplace(std::move(closure), sets_.size());
    if (fresh) {
      sets_.push_back(&entry->first);
      result_.states.push_back({{}, accepting});
    }
    return entry->second;
  }

  // Between two ends of ranges, all code points lead to the same nodes.
  std::vector<Automaton::Move> moves_from(const NodeSet& nodes) {
    std::vector<std::pair<CharSet::Range, NodeId>> ranges;
    std::map<char32_t, NodeSet> intervals{{0, {}}, {kMaxCodePoint + 1, {}}};
    for (const NodeId node : nodes) {
      for (const auto& [terminal, target] : source_.nodes[node].moves) {
        for (const CharSet chars = matched_by(symbols_, terminal); const CharSet::Range& range : chars.ranges()) {
          allowance_.spend(kNodeSteps);
          ranges.emplace_back(range, target);
          intervals.try_emplace(range.first);
          intervals.try_emplace(range.last + 1);
        }
      }
    }
    for (const auto& [range, target] : ranges) {
      for (auto interval = intervals.find(range.first); interval->first <= range.last; ++interval) {
        allowance_.spend(1);
        interval->second.push_back(target);
      }
    }
    std::map<StateId, std::vector<CharSet::Range>> by_state;
    for (auto interval = intervals.begin(); interval->first <= kMaxCodePoint; ++interval) {
      by_state[state_of(interval->second)].push_back({interval->first, std::next(interval)->first - 1});
    }
    std::vector<Automaton::Move> moves;
    moves.reserve(by_state.size());
    for (auto& [state, of_state] : by_state) moves.push_back({CharSet(std::move(of_state)), state});
    return moves;
  }

  const Grammar& symbols_;
  Nondeterministic source_;
  Allowance& allowance_;
  IndexVector<NodeId, bool> seen_;
  std::map<NodeSet, StateId> states_;
  std::vector<const NodeSet*> sets_;
  Automaton result_;
};

}  // namespace

void Allowance::spend(std::size_t steps) {
  reading_.poll(steps);
  spent_ += steps;
  if (spent_ > kDifferenceSteps)
    throw DifferenceFault{"this difference needs too many rules; exclude something simpler"};
}

CharSet matched_by(const Grammar& symbols, SymbolId terminal) {
  return symbols.traits().over_char_sets() ? symbols.symbol(terminal).chars : CharSet(terminal.value % kMaxCodePoint);
}

Automaton make_automaton(const PlainRules& rules, SymbolId symbol, Allowance& allowance) {
  return Determiniser(rules.symbols(), Unfolder(rules, symbol, allowance).unfold(), allowance).determinise();
}

}  // namespace cyk::expressions
