#include "questions/regular.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <unordered_set>

namespace cyk::questions {
namespace {

using NfaState = Index<struct NfaStateTag>;
constexpr NfaState kEntry{0};
constexpr NfaState kExit{1};
// Work bounds the memory here: this is an upper bound on the bytes that go with each state or arc.
constexpr std::uint64_t kBytesPerItem = 64;

Components<SymbolId> find_recursions(const Grammar& grammar) {
  Groups<SymbolId, SymbolId>::Pairs uses;
  for (const RuleId id : grammar.rules()) {
    for (const SymbolId symbol : grammar.rule(id).body) uses.emplace_back(grammar.rule(id).head, symbol);
  }
  return find_components(Groups<SymbolId, SymbolId>(grammar.symbol_count(), uses));
}

// Charges the effort and the budget for the items of a structure that grows.
class Meter {
 public:
  explicit Meter(Effort& effort) : effort_(effort), memory_(effort.budget(), 0, "a finite automaton") {}

  void add(std::size_t items) {
    effort_.spend(kBytesPerItem * items);
    memory_.resize(bytes_ += kBytesPerItem * items);
  }

 private:
  Effort& effort_;
  Reservation memory_;
  std::uint64_t bytes_ = 0;
};

class Nfa {
 public:
  struct Arc {
    SymbolId terminal;  // none for an empty arc
    NfaState target;
    std::uint32_t child;  // which symbol of which rule of the root it is part of
  };
  // What a state can do after any empty arcs.
  struct Moves {
    std::vector<Arc> arcs;
    bool accepts = false;
  };

  Nfa(const Language& language, SymbolId root, Effort& effort)
      : grammar_(language.grammar()), recursions_(find_recursions(grammar_)), effort_(effort), meter_(effort) {
    effort.spend(30 * grammar_.size());
    std::uint32_t children = 0;
    for (const RuleId rule : grammar_.rules_of(root)) {
      add_body(rule, kEntry, kExit,
               [&](Link link) { links_.push_back({link.symbol, link.from, link.to, children++}); });
    }
    while (!links_.empty()) {
      const Link link = links_.back();
      links_.pop_back();
      expand(link);
    }
    arcs_ = {state_count_, arc_list_};
    moves_.resize(state_count_);
    last_visitor_.resize(state_count_);
  }

  const Moves& moves(NfaState state) {
    if (moves_[state]) return *moves_[state];
    Moves found;
    last_visitor_[state] = state;
    for (std::vector<NfaState> pending{state}; !pending.empty();) {
      const NfaState reached = pending.back();
      pending.pop_back();
      effort_.spend(10 + 5 * arcs_[reached].size());
      found.accepts = found.accepts || reached == kExit;
      for (const Arc& arc : arcs_[reached]) {
        if (arc.terminal.valid()) {
          found.arcs.push_back(arc);
        } else if (std::exchange(last_visitor_[arc.target], state) != state) {
          pending.push_back(arc.target);
        }
      }
    }
    meter_.add(1 + found.arcs.size() / 4);
    return moves_[state].emplace(std::move(found));
  }

 private:
  // A symbol that is still to be put between two states; none for the empty word.
  struct Link {
    SymbolId symbol;
    NfaState from;
    NfaState to;
    std::uint32_t child = 0;
  };

  template <class Place>
  void add_body(RuleId rule, NfaState from, NfaState to, Place place) {
    const std::span<const SymbolId> body = grammar_.rule(rule).body;
    meter_.add(1 + body.size());
    if (body.empty()) place(Link{SymbolId(), from, to});
    for (std::size_t i = 0; i < body.size(); ++i) {
      const NfaState next = i + 1 == body.size() ? to : NfaState(state_count_++);
      place(Link{body[i], std::exchange(from, next), next});
    }
  }

  void expand(const Link& use) {
    if (!use.symbol.valid() || grammar_.is_terminal(use.symbol)) {
      arc_list_.emplace_back(use.from, Arc{use.symbol, use.to, use.child});
      return;
    }
    const auto defer = [&](const Link& link) { links_.push_back({link.symbol, link.from, link.to, use.child}); };
    const ComponentId recursion = recursions_.of[use.symbol];
    if (!recursions_.cyclic[recursion]) {
      for (const RuleId rule : grammar_.rules_of(use.symbol)) add_body(rule, use.from, use.to, defer);
      return;
    }
    std::map<SymbolId, std::size_t> entries;  // the exit is the next state
    for (const SymbolId member : recursions_.members[recursion]) entries[member] = (state_count_ += 2) - 2;
    const auto connect = [&](const Link& link) {
      const auto entry = entries.find(link.symbol);
      if (entry == entries.end()) return defer(link);
      defer({SymbolId(), link.from, NfaState(entry->second)});
      defer({SymbolId(), NfaState(entry->second + 1), link.to});
    };
    connect(use);
    for (const auto& [member, entry] : entries) {
      for (const RuleId rule : grammar_.rules_of(member)) add_body(rule, NfaState(entry), NfaState(entry + 1), connect);
    }
  }

  const Grammar& grammar_;
  Components<SymbolId> recursions_;
  Effort& effort_;
  Meter meter_;
  std::size_t state_count_ = 2;
  std::vector<Link> links_;
  Groups<NfaState, Arc>::Pairs arc_list_;
  Groups<NfaState, Arc> arcs_;
  IndexVector<NfaState, std::optional<Moves>> moves_;
  IndexVector<NfaState, NfaState> last_visitor_;
};

// Runs the subset construction on two automata side by side, breadth first.
class SubsetWalk {
 public:
  SubsetWalk(const Language& one, const Language& other, Effort& effort)
      : languages_{&one, &other},
        automata_{{{one, one.grammar().start(), effort}, {other, other.grammar().start(), effort}}},
        effort_(effort),
        meter_(effort) {}

  std::optional<Word> find_difference() {
    visit({{0, kEntry}, {1, kEntry}}, 0, SharedLetter());
    for (std::size_t next = 0; next < visits_.size(); ++next) {
      std::array<bool, 2> accepts{};
      std::map<SharedLetter, Subset> successors;
      for (const auto& [side, state] : *visits_[next].subset) {
        const Nfa::Moves& moves = automata_[side].moves(state);
        accepts[side] = accepts[side] || moves.accepts;
        for (const Nfa::Arc& arc : moves.arcs) {
          const std::span<const SharedLetter> letters = languages_[side]->letters(arc.terminal);
          effort_.spend(60 * letters.size());
          for (const SharedLetter letter : letters) successors[letter].emplace_back(side, arc.target);
        }
      }
      if (accepts[0] != accepts[1]) return word_of(next);
      for (auto& [letter, subset] : successors) visit(std::move(subset), next, letter);
    }
    return std::nullopt;
  }

 private:
  using Subset = std::vector<std::pair<std::uint32_t, NfaState>>;
  struct Visit {
    const Subset* subset;
    std::size_t parent;
    SharedLetter letter;
  };

  void visit(Subset subset, std::size_t parent, SharedLetter letter) {
    effort_.spend(300 + 20 * subset.size());
    std::ranges::sort(subset);
    subset.erase(std::unique(subset.begin(), subset.end()), subset.end());
    const auto [entry, fresh] = seen_.insert(std::move(subset));
    if (!fresh) return;
    meter_.add(2 + entry->size() / 4);
    visits_.push_back({&*entry, parent, letter});
  }

  Word word_of(std::size_t visit) const {
    Word word;
    for (; visit != 0; visit = visits_[visit].parent) word.push_back(visits_[visit].letter);
    std::ranges::reverse(word);
    return word;
  }

  std::array<const Language*, 2> languages_;
  std::array<Nfa, 2> automata_;
  Effort& effort_;
  Meter meter_;
  std::set<Subset> seen_;
  std::vector<Visit> visits_;
};

bool share_a_letter(const Language& language, SymbolId one, SymbolId other) {
  if (one == other || !language.grammar().traits().over_char_sets()) return one == other;
  return std::ranges::any_of(language.letters(one), [&](SharedLetter letter) {
    return std::ranges::binary_search(language.letters(other), letter);
  });
}

}  // namespace

bool is_regular_by_form(const Language& language) {
  const Grammar& grammar = language.grammar();
  const Components<SymbolId> recursions = find_recursions(grammar);
  IndexVector<ComponentId, bool> grows_left(recursions.cyclic.size());
  IndexVector<ComponentId, bool> grows_right(recursions.cyclic.size());
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    const ComponentId recursion = recursions.of[rule.head];
    for (std::size_t i = 0; i < rule.body.size(); ++i) {
      if (recursions.of[rule.body[i]] != recursion) continue;
      if (i > 0) grows_left[recursion] = true;
      if (i + 1 < rule.body.size()) grows_right[recursion] = true;
    }
    if (grows_left[recursion] && grows_right[recursion]) return false;
  }
  return true;
}

std::optional<Word> regular_difference(const Language& one, const Language& other, Effort& effort) {
  return SubsetWalk(one, other, effort).find_difference();
}

// Two choices for one word put some letter into different children. So it looks for two runs that do.
bool has_disjoint_choices(const Language& language, SymbolId nonterminal, Effort& effort) {
  struct Runs {
    NfaState one;
    NfaState other;
    bool parted;
  };
  Nfa automaton(language, nonterminal, effort);
  Meter meter(effort);
  std::unordered_set<std::uint64_t> seen;
  for (std::deque<Runs> pending{{kEntry, kEntry, false}}; !pending.empty(); pending.pop_front()) {
    const Runs runs = pending.front();
    const Nfa::Moves& one = automaton.moves(runs.one);
    const Nfa::Moves& other = automaton.moves(runs.other);
    if (runs.parted && one.accepts && other.accepts) return false;
    for (const Nfa::Arc& first : one.arcs) {
      effort.spend(8 * other.arcs.size());
      for (const Nfa::Arc& second : other.arcs) {
        if (!share_a_letter(language, first.terminal, second.terminal)) continue;
        const auto [low, high] = std::minmax(first.target, second.target);
        const bool parted = runs.parted || first.child != second.child;
        effort.spend(20);
        if (!seen.insert(std::uint64_t{low.value} << 33 | std::uint64_t{high.value} << 1 | parted).second) continue;
        meter.add(1);
        pending.push_back({low, high, parted});
      }
    }
  }
  return true;
}

}  // namespace cyk::questions
