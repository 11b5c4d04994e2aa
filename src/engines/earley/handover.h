// The forest below one node, for the walks that cannot go on without positions.
//
// It is recovered from the path, which is linear where the node has few trees. Once that has cost as much as a CYK
// table of the node's own tokens would, such a table is filled instead. So a dense stretch costs what it would alone,
// however long the input around it is.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "engines/cyk/cyk_engine.h"
#include "engines/earley/derivations.h"
#include "engines/earley/phrase_cache.h"
#include "semiring/count.h"

namespace cyk::earley {

class Handover {
 public:
  Handover(Automaton& automaton, Derivations& derivations, Budget& budget);

  // Whether a table would be quicker than choosing among that many ways at each split of the node.
  bool is_dense(Position end, Completion node, std::size_t ways);

  // The shortest node that the candidates might stand for. If it derives its letters, `take_shortest` takes it. Valid
  // until the next call.
  const Phrase& shortest_phrase(Position end, std::span<const Completion> candidates);

  // Turns to the shortest node that the candidates stand for, and returns its start. They share a symbol, and are
  // sorted.
  Position take_shortest(Position end, std::span<const Completion> candidates);
  // These are about that node. The forest's positions may be its own.
  const Chart& forest() const { return table_ ? static_cast<const Chart&>(*table_) : *subforest_; }
  Count count() const;
  // With the same candidates. It ends the life of the forest.
  bool has_longer(std::span<const Completion> candidates);

 private:
  std::optional<Position> latest_start(Position end, Position floor, std::span<const Completion> candidates);
  bool search_path(Position floor, std::span<const Completion> candidates, double most_work);
  bool search_table(Position floor, std::span<const Completion> candidates);
  void fill_table(Position start);
  Letter letter_at(Position position) const { return automaton_.transitions()[automaton_.path()[position]].letter; }

  Automaton& automaton_;
  Derivations& derivations_;
  const BinaryForm& form_;
  Budget& budget_;
  CykEngine tables_;
  Phrase phrase_;
  Node node_;
  bool has_longer_ = false;  // unless there is a table
  std::optional<Subforest> subforest_;
  std::optional<Input> stretch_;
  std::unique_ptr<TableChart> table_;
};

}  // namespace cyk::earley
