// A finite automaton for a nonterminal, which accepts at least its words.
//
// It expands each use of a symbol in place. Symbols that use each other get one entry and one exit each, so the
// automaton forgets where to return to. It is exact if each such group recurs only at the left ends of its rules, or
// only at the right ends, or is one symbol that recurs only at the ends. Such a grammar is regular by form.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "questions/language/language.h"

namespace cyk::questions {

// How the symbols of a language are expanded. It refers to the language.
class Expansion {
 public:
  // The nonterminals of `opaque` are not expanded: each is a letter, in that order after the vocabulary's.
  explicit Expansion(const Language& language, std::span<const SymbolId> opaque = {});

  const Grammar& grammar() const { return language_.grammar(); }
  const Components<SymbolId>& recursions() const { return recursions_; }
  bool is_leaf(SymbolId symbol) const { return grammar().is_terminal(symbol) || opaque_letters_[symbol].valid(); }
  std::span<const SharedLetter> letters(SymbolId leaf) const {
    return grammar().is_terminal(leaf) ? language_.letters(leaf) : std::span(&opaque_letters_[leaf], 1);
  }
  // Whether the automaton of the nonterminal accepts nothing else.
  bool is_exact(SymbolId root) const { return exact_[recursions_.of[root]]; }

 private:
  bool expands_exactly(ComponentId recursion) const;

  const Language& language_;
  IndexVector<SymbolId, SharedLetter> opaque_letters_;
  Components<SymbolId> recursions_;
  IndexVector<ComponentId, bool> exact_;
};

// Charges the effort and the budget for the states, arcs or such of a structure that grows.
class Meter {
 public:
  explicit Meter(Effort& effort) : effort_(effort), memory_(effort.budget(), 0, "a finite automaton") {}

  void add(std::size_t items) {
    effort_.spend(kStepsPerItem * items);
    memory_.resize(bytes_ += kBytesPerItem * items);
  }

 private:
  static constexpr std::uint64_t kStepsPerItem = 64;
  static constexpr std::uint64_t kBytesPerItem = 64;

  Effort& effort_;
  Reservation memory_;
  std::uint64_t bytes_ = 0;
};

using NfaState = Index<struct NfaStateTag>;

// It refers to the expansion and the effort.
class Nfa {
 public:
  static constexpr NfaState kEntry{0};

  struct Arc {
    SymbolId leaf;  // none for an empty arc
    NfaState target;
    std::uint32_t child;  // which symbol of which rule of the root it is part of
  };
  // What a state can do after any empty arcs.
  struct Moves {
    std::vector<Arc> arcs;
    bool accepts = false;
  };

  Nfa(const Expansion& expansion, SymbolId root, Effort& effort);

  // Valid while this lives.
  const Moves& moves(NfaState state);

 private:
  static constexpr NfaState kExit{1};

  // A symbol that is still to be put between two states; none for the empty word.
  struct Link {
    SymbolId symbol;
    NfaState from;
    NfaState to;
    std::uint32_t child = 0;
  };

  template <class Place>
  void add_body(RuleId rule, NfaState from, NfaState to, Place place);
  void expand(const Link& use);

  const Expansion& expansion_;
  Effort& effort_;
  Meter meter_;
  std::size_t state_count_ = 2;
  std::vector<Link> links_;
  Groups<NfaState, Arc>::Pairs arc_list_;
  Groups<NfaState, Arc> arcs_;
  IndexVector<NfaState, std::optional<Moves>> moves_;
  IndexVector<NfaState, NfaState> last_visitor_;
};

}  // namespace cyk::questions
