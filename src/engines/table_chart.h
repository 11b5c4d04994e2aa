// A chart that is read off a finished CYK table. An engine supplies the table's bits; this gives edges and verdicts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "forest/chart.h"
#include "input/alphabet.h"

namespace cyk {

// Sets of positions are bit vectors: position p is bit p % 64 of word p / 64.
class TableChart : public Chart {
 public:
  TableChart(const BinaryForm& form, const Alphabet& alphabet, std::span<const Letter> letters, Budget& budget)
      : Chart(form), alphabet_(alphabet), letters_(letters), budget_(budget) {}

  Position length() const final { return static_cast<Position>(letters_.size()); }
  bool accepted() const final { return derives(form().start(), 0, length()); }
  Verdict verdict() const final;
  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override;

  // For any symbol of the binary form and any span, whether or not a whole parse uses it.
  bool derives(SymbolId symbol, Position start, Position end) const;

  // One word of the set of ends, after `start`, of the spans that a nonterminal or a prefix symbol derives from there.
  // `start` is before the input's end, and `word` is from start / 64 to length() / 64.
  virtual std::uint64_t ends(SymbolId symbol, Position start, std::size_t word) const = 0;

  // One word of a set that has at least every start whose `ends` are not empty.
  virtual std::uint64_t starts(SymbolId, std::size_t /*word*/) const { return ~std::uint64_t{0}; }

  // The union of `ends` over the starts in `from`, one word of a set, added to `sum`, which begins at that same word.
  virtual void add_ends(SymbolId symbol, std::size_t word, std::uint64_t from, std::span<std::uint64_t> sum) const;

  const Alphabet& alphabet() const { return alphabet_; }
  std::span<const Letter> letters() const { return letters_; }
  Budget& budget() const { return budget_; }

 protected:
  // Appends the edges of one rule, greatest split first, until `edges` has `full_size`.
  void expand_rule(BinaryRuleId id, Node node, std::size_t full_size, std::vector<Edge>& edges) const;
  // The same for the splits strictly inside the node, when the rule is a pair without a terminal.
  virtual void add_inner_splits(BinaryRuleId id, Node node, std::size_t full_size, std::vector<Edge>& edges) const;

 private:
  const Alphabet& alphabet_;
  std::span<const Letter> letters_;
  Budget& budget_;
};

// Tables are sized in floating point, since a grammar's size times the square of an input's can exceed 64 bits.
inline std::uint64_t whole_bytes(double bytes) { return static_cast<std::uint64_t>(std::min(bytes, 0x1p62)); }

}  // namespace cyk
