#include "questions/proofs/regular.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <unordered_set>

namespace cyk::questions {
namespace {

using SymbolPair = std::array<SymbolId, 2>;

// Runs the subset construction on the automata of two nonterminals side by side, breadth first.
//
// A root that is opaque stays a letter only inside its own right sides. At their ends it is recursion, which becomes
// repetition: X = X c | d X | X b X | a has the least solution d* a c* (b d* a c*)*.
class SubsetWalk {
 public:
  SubsetWalk(const std::array<Expansion, 2>& expansions, SymbolPair roots, Effort& effort)
      : expansions_(expansions),
        roots_(roots),
        automata_{{{expansions[0], roots[0], effort}, {expansions[1], roots[1], effort}}},
        effort_(effort),
        meter_(effort) {}

  std::optional<Word> find_difference() {
    visit({{0, Nfa::kEntry}, {1, Nfa::kEntry}}, 0, SharedLetter());
    for (std::size_t next = 0; next < visits_.size(); ++next) {
      std::array<bool, 2> accepts{};
      std::map<SharedLetter, Subset> successors;
      for (const Place& place : with_repetitions(*visits_[next].subset)) {
        accepts[place.side] = accepts[place.side] || ends_word(place);
        add_successors(place, successors);
      }
      if (accepts[0] != accepts[1]) return word_of(next);
      for (auto& [letter, subset] : successors) visit(std::move(subset), next, letter);
    }
    return std::nullopt;
  }

 private:
  struct Place {
    std::uint32_t side;
    NfaState state;
    bool follows_root = false;  // as a letter, so the right side cannot end here
    auto operator<=>(const Place&) const = default;
  };
  using Subset = std::vector<Place>;
  struct Visit {
    const Subset* subset;
    std::size_t parent;
    SharedLetter letter;
  };

  const Nfa::Moves& moves(const Place& place) { return automata_[place.side].moves(place.state); }
  bool ends_word(const Place& place) { return !place.follows_root && moves(place).accepts; }

  void add_successors(const Place& place, std::map<SharedLetter, Subset>& successors) {
    for (const Nfa::Arc& arc : moves(place).arcs) {
      const bool is_root = arc.leaf == roots_[place.side];
      if (is_root && (place.state == Nfa::kEntry || moves({place.side, arc.target}).arcs.empty())) continue;
      const std::span<const SharedLetter> letters = expansions_[place.side].letters(arc.leaf);
      effort_.spend(60 * letters.size());
      for (const SharedLetter letter : letters) successors[letter].push_back({place.side, arc.target, is_root});
    }
  }

  Subset with_repetitions(Subset places) {
    if (!expansions_[0].is_leaf(roots_[0])) return places;
    std::array<bool, 2> entered{};
    std::array<bool, 2> ended{};
    for (std::size_t next = 0; next < places.size();) {
      const Place place = places[next++];
      const std::uint32_t side = place.side;
      effort_.spend(10 + 2 * moves(place).arcs.size());
      const auto is_last_root = [&](const Nfa::Arc& arc) {
        return arc.leaf == roots_[side] && moves({side, arc.target}).accepts;
      };
      if (std::ranges::any_of(moves(place).arcs, is_last_root) && !std::exchange(entered[side], true)) {
        places.push_back({side, Nfa::kEntry});
      }
      if (!ends_word(place) || std::exchange(ended[side], true)) continue;
      for (const Nfa::Arc& arc : moves({side, Nfa::kEntry}).arcs) {
        if (arc.leaf == roots_[side]) places.push_back({side, arc.target});
      }
    }
    return places;
  }

  void visit(Subset subset, std::size_t parent, SharedLetter letter) {
    effort_.spend(300 + 30 * subset.size());
    std::sort(subset.begin(), subset.end());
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

  const std::array<Expansion, 2>& expansions_;
  SymbolPair roots_;
  std::array<Nfa, 2> automata_;
  Effort& effort_;
  Meter meter_;
  std::set<Subset> seen_;
  std::vector<Visit> visits_;
};

// The starts come first. Hidden symbols are only numbered, so their names say nothing.
std::vector<SymbolPair> pair_by_name(const Grammar& one, const Grammar& other) {
  std::vector<SymbolPair> pairs{{one.start(), other.start()}};
  for (const SymbolId symbol : one.symbols()) {
    if (one.rules_of(symbol).empty() || one.symbol(symbol).hidden || symbol == one.start()) continue;
    const SymbolId twin = other.find_nonterminal(one.name(symbol));
    if (twin.valid() && !other.rules_of(twin).empty() && twin != other.start()) pairs.push_back({symbol, twin});
  }
  return pairs;
}

std::vector<SymbolPair> pairs_that_agree(const Language& one, const Language& other,
                                         const std::vector<SymbolPair>& pairs, Effort& effort) {
  effort.spend(40 * (one.grammar().size() + other.grammar().size()));
  std::array<std::vector<SymbolId>, 2> opaque;
  for (const SymbolPair& pair : pairs) {
    opaque[0].push_back(pair[0]);
    opaque[1].push_back(pair[1]);
  }
  const std::array<Expansion, 2> expansions{Expansion(one, opaque[0]), Expansion(other, opaque[1])};
  std::vector<SymbolPair> agreeing;
  for (const SymbolPair& pair : pairs) {
    if (!expansions[0].is_exact(pair[0]) || !expansions[1].is_exact(pair[1])) continue;
    if (!SubsetWalk(expansions, pair, effort).find_difference()) agreeing.push_back(pair);
  }
  return agreeing;
}

bool share_a_letter(const Expansion& expansion, SymbolId one, SymbolId other) {
  if (one == other || !expansion.grammar().traits().over_char_sets()) return one == other;
  return std::ranges::any_of(expansion.letters(one), [&](SharedLetter letter) {
    return std::ranges::binary_search(expansion.letters(other), letter);
  });
}

}  // namespace

bool is_regular_by_form(const Language& language) { return Expansion(language).is_exact(language.grammar().start()); }

std::optional<Word> regular_difference(const Language& one, const Language& other, Effort& effort) {
  const std::array<Expansion, 2> expansions{Expansion(one), Expansion(other)};
  return SubsetWalk(expansions, {one.grammar().start(), other.grammar().start()}, effort).find_difference();
}

// A pair that does not agree may only share a name, so it is expanded from then on. The last try has only the starts.
bool have_same_expressions(const Language& one, const Language& other, Effort& effort) {
  std::vector<SymbolPair> pairs = pair_by_name(one.grammar(), other.grammar());
  const SymbolPair starts = pairs.front();
  for (;;) {
    std::vector<SymbolPair> agreeing = pairs_that_agree(one, other, pairs, effort);
    if (agreeing.size() == pairs.size()) return true;
    if (pairs.size() == 1) return false;
    if (agreeing.empty() || agreeing.front() != starts) agreeing.insert(agreeing.begin(), starts);
    pairs = agreeing.size() < pairs.size() ? std::move(agreeing) : std::vector{starts};
  }
}

// Two choices for one word put some letter into different children. So it looks for two runs that do.
bool has_disjoint_choices(const Expansion& expansion, SymbolId nonterminal, Effort& effort) {
  struct Runs {
    NfaState one;
    NfaState other;
    bool parted;
  };
  Nfa automaton(expansion, nonterminal, effort);
  Meter meter(effort);
  std::unordered_set<std::uint64_t> seen;
  for (std::deque<Runs> pending{{Nfa::kEntry, Nfa::kEntry, false}}; !pending.empty(); pending.pop_front()) {
    const Runs runs = pending.front();
    const Nfa::Moves& one = automaton.moves(runs.one);
    const Nfa::Moves& other = automaton.moves(runs.other);
    if (runs.parted && one.accepts && other.accepts) return false;
    for (const Nfa::Arc& first : one.arcs) {
      effort.spend(8 * other.arcs.size());
      for (const Nfa::Arc& second : other.arcs) {
        if (!share_a_letter(expansion, first.leaf, second.leaf)) continue;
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
