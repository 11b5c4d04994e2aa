// The tree that a parser made by Bison builds: the LALR(1) automaton, with conflicts resolved by yacc's precedence.
//
// The table takes eight bytes for each state and token. A parse takes time in the size of its tree.
#pragma once

#include <functional>
#include <optional>

#include "analysis/lr_automaton.h"
#include "parser/parser.h"

namespace cyk {

// Immutable and thread-safe. It refers to the alphabet's grammar.
class PrecedenceParser {
 public:
  // Builds nothing unless the grammar declares precedence.
  PrecedenceParser(const Alphabet& alphabet, Budget& budget);

  bool is_declared() const { return !states_.empty(); }
  // Nothing if the automaton rejects the input or loops, which it may do on a sentence too.
  std::optional<Tree> parse(const Input& input, Budget& budget) const;

 private:
  class Run;

  struct Action {
    enum class Kind { none, shift, reduce, accept, refuse };
    Kind kind = Kind::none;
    std::uint32_t number = 0;  // of the state or the rule
  };

  void resolve(const LrAutomaton& automaton, LrStateId id, const Alphabet& alphabet);

  const Grammar& grammar_;
  std::size_t columns_;
  std::vector<Action> actions_;
  IndexVector<LrStateId, LrState> states_;  // with only their gotos
};

// The tree that precedence picks, and then the others in the order of `usual`, which is called only if they are wanted.
// If precedence picks none, it is `usual` with a note.
Parse parse_by_precedence(const PrecedenceParser& parser, const Input& input, Budget& budget,
                          std::function<Parse()> usual);

}  // namespace cyk
