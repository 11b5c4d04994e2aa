// The CYK table of a weighted grammar. Unlike a forest, it also has the nodes that no whole parse uses.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "teaching/cyk_table.h"

namespace cyk {

// The best tree of each nonterminal over each span, and the logarithm of its weight.
class ViterbiTable {
 public:
  explicit ViterbiTable(const CykTable& table);

  double log_weight(Node node) const;
  // None if it is too large to draw, or if all the node's trees weigh 0.
  std::optional<Tree> best_tree(Node node) const;

 private:
  struct Best {
    double log_weight = -std::numeric_limits<double>::infinity();
    Edge edge;
  };

  void fill(const CykTable& table, CellSpan span);
  const Best& best(Node node) const;

  const BinaryForm& form_;
  Reservation memory_;
  std::vector<SymbolId> children_first_;
  std::size_t cyclic_symbols_ = 0;
  std::vector<Best> empty_spans_;
  CellMap<std::vector<Best>> cells_;
};

}  // namespace cyk
