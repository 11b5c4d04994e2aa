// The earley engine: for every grammar, and quickest where the input leaves few choices.
//
// Linear on LR(k) grammars and where ambiguity is local, at worst quadratic on unambiguous grammars, and cubic in
// general. `check` needs memory only for what is still open; a chart adds two to four bytes a token and what is asked
// of it.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "engines/earley/automaton_pool.h"
#include "engines/matches.h"
#include "input/input.h"
#include "semiring/count.h"

namespace cyk {

namespace earley {
class Finder;
class LoopedGrammar;
}  // namespace earley

// Immutable and thread-safe. It refers to its binary form and its alphabet.
class EarleyEngine {
 public:
  EarleyEngine(const BinaryForm& form, const Alphabet& alphabet) : grammar_(form, alphabet) {}

  // These give none if `gives_up` is set and says so. A chart keeps it. All may throw earley::Abandoned instead.
  std::optional<Verdict> check(const Input& input, Budget& budget, const earley::Impatience& gives_up = {}) const;
  std::unique_ptr<Chart> chart(const Input& input, Budget& budget, earley::Impatience gives_up = {}) const;
  std::optional<std::pair<Verdict, Count>> count(const Input& input, Budget& budget,
                                                 const earley::Impatience& gives_up = {}) const;
  // False, before any match, if it gave up.
  bool find(const Input& input, Matches which, Budget& budget, const MatchVisitor& visit,
            const earley::Impatience& gives_up = {}) const;

 private:
  class PathChart;

  std::unique_ptr<PathChart> parse(const Input& input, Budget& budget, earley::Impatience gives_up) const;

  earley::CornerGrammar grammar_;
  Lazy<earley::Finder> finder_;
  Lazy<earley::LoopedGrammar> loops_;
  earley::AutomatonPool recognizers_{grammar_, earley::Anchoring::at_start};
};

}  // namespace cyk
