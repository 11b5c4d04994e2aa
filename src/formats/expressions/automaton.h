// The deterministic automaton of a symbol whose rules are regular: the `B` of `A - B`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/expressions/plain_rules.h"

namespace cyk::expressions {

using StateId = Index<struct AutomatonStateTag>;

// Why `A - B` cannot be expanded.
struct DifferenceFault {
  std::string message;
};

// Determinising is exponential at worst and the product cubic, so all the differences of a grammar share an allowance.
class Allowance {
 public:
  explicit Allowance(const Reading& reading) : reading_(reading) {}

  // Throws a DifferenceFault when it is spent.
  void spend(std::size_t steps);

 private:
  static constexpr std::size_t kDifferenceSteps = 20'000'000;
  const Reading& reading_;
  std::size_t spent_ = 0;
};

struct Automaton {
  struct Move {
    CharSet on;
    StateId to;
  };
  struct State {
    std::vector<Move> moves;  // they divide all code points among them
    bool accepting = false;
  };
  // Nothing that goes on from here is accepted.
  static constexpr StateId kLost{0};
  static constexpr StateId kStart{1};

  IndexVector<StateId, State> states;
};

// What a terminal matches. A word is treated as a code point of its own.
CharSet matched_by(const Grammar& symbols, SymbolId terminal);

// Recursion must be all at the left or all at the right of the rules that take part in it; else throws a
// DifferenceFault.
Automaton make_automaton(const PlainRules& rules, SymbolId symbol, Allowance& allowance);

}  // namespace cyk::expressions
