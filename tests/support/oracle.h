// Right answers by brute force, straight from the definitions. It shares no code with the product but the model.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "forest/chart.h"
#include "support/grammars.h"

namespace cyk::test {

class Oracle {
 public:
  // In a grammar over code points, each token is one ASCII character.
  Oracle(const Grammar& grammar, Word word);

  bool derives(SymbolId symbol, std::size_t start, std::size_t end) const { return derives_[cell(symbol, start, end)]; }
  bool accepted() const { return derives(grammar_.start(), 0, word_.size()); }
  Verdict verdict() const;
  // Decimal and modulo 2^64, or "infinite".
  std::string count() const;
  // In the forest's order, those in which no symbol repeats over one span on a path: all of them, if they are finitely
  // many. At most `limit`.
  std::vector<Tree> trees(std::size_t limit = 1000) const;

 private:
  using Item = std::tuple<SymbolId, std::size_t, std::size_t>;
  using Cuts = std::vector<std::size_t>;
  using Counts = std::map<Item, std::optional<std::uint64_t>>;

  std::size_t cell(SymbolId symbol, std::size_t start, std::size_t end) const {
    return (start * (word_.size() + 1) + end) * grammar_.symbol_count() + symbol.value;
  }
  bool matches(SymbolId terminal, std::size_t position) const;
  bool body_derives(std::span<const SymbolId> body, std::size_t start, std::size_t end) const;
  std::vector<Cuts> cuts(std::span<const SymbolId> body, std::size_t start, std::size_t end) const;
  std::vector<SymbolId> terminals_after(std::size_t length) const;
  std::optional<std::uint64_t> count(const Item& item, Counts& counts) const;
  std::vector<Tree> trees(const Item& item, std::vector<Item>& path, std::size_t limit) const;

  const Grammar& grammar_;
  Word word_;
  std::vector<char> derives_;
};

// Checks a chart's verdict, count and first trees against the oracle; returns what differs, or nothing.
std::string disagreement(const Chart& chart, const Oracle& oracle);

}  // namespace cyk::test
