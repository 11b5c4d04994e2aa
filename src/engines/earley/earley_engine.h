// The earley engine: for every grammar, and quickest where the input leaves few choices.
//
// Linear on LR(k) grammars and where ambiguity is local, at worst quadratic on unambiguous grammars, and cubic in
// general. `check` needs memory only for what is still open; a chart adds four bytes a token and what is asked of it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engines/earley/automaton.h"

namespace cyk {

// Immutable and thread-safe. It refers to its binary form and its alphabet.
class EarleyEngine {
 public:
  EarleyEngine(const BinaryForm& form, const Alphabet& alphabet) : grammar_(form, alphabet) {}

  // Both give none if `gives_up` is set and says so.
  std::optional<Verdict> check(const Input& input, Budget& budget, const earley::Impatience& gives_up = {}) const;
  std::unique_ptr<Chart> chart(const Input& input, Budget& budget, const earley::Impatience& gives_up = {}) const;

 private:
  std::unique_ptr<earley::Automaton> borrow_automaton() const;

  earley::CornerGrammar grammar_;
  // What earlier checks have learned of the grammar speeds up the next.
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<earley::Automaton>> idle_automata_;
};

}  // namespace cyk
