// A shortest word of each symbol, and the shortest sentence around each. Both take time n log n in the grammar's size.
//
// A shortest word can be exponentially long, so lengths saturate, and words are spelled out only up to a limit.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "grammar/grammar.h"

namespace cyk {

// The length of a word that does not exist.
constexpr std::uint64_t kNoLength = std::numeric_limits<std::uint64_t>::max();
// Stands for this length and every greater one.
constexpr std::uint64_t kHugeLength = std::uint64_t{1} << 62;

constexpr std::uint64_t add_lengths(std::uint64_t left, std::uint64_t right) {
  if (left == kNoLength || right == kNoLength) return kNoLength;
  return left + right < kHugeLength ? left + right : kHugeLength;
}

// It refers to `grammar`.
class ShortestWords {
 public:
  explicit ShortestWords(const Grammar& grammar);

  const Grammar& grammar() const { return grammar_; }
  // In tokens; kNoLength if the symbol is unproductive.
  std::uint64_t length(SymbolId symbol) const { return length_[symbol]; }
  std::uint64_t length(std::span<const SymbolId> symbols) const;
  // The rule at the root of a productive nonterminal's shortest word. Following these rules never loops.
  RuleId rule(SymbolId nonterminal) const { return rule_[nonterminal]; }

  // The terminals of the shortest word of some productive symbols, or its first `limit`.
  std::vector<SymbolId> word(std::span<const SymbolId> symbols, std::size_t limit) const;
  std::vector<SymbolId> word(SymbolId symbol, std::size_t limit) const { return word({&symbol, 1}, limit); }

 private:
  void settle(RuleId id, std::uint64_t length);

  const Grammar& grammar_;
  IndexVector<SymbolId, std::uint64_t> length_;
  IndexVector<SymbolId, RuleId> rule_;
  IndexVector<SymbolId, SymbolId> lowest_;  // the lowest symbol of the shortest tree that spans the same word
};

// It refers to the grammar of `words`.
class ShortestContexts {
 public:
  // A place on the right side of a rule.
  struct Use {
    RuleId rule;
    std::uint32_t position = 0;
  };
  // The start derives `before`, the symbol, `after`. ShortestWords::word turns each side into terminals.
  struct Context {
    std::vector<SymbolId> before;
    std::vector<SymbolId> after;
  };

  explicit ShortestContexts(const ShortestWords& words);

  // The fewest tokens around the symbol in a sentence; kNoLength if it is useless.
  std::uint64_t length(SymbolId symbol) const { return length_[symbol]; }
  // These two are for useful symbols. The start's use has no rule.
  Use use(SymbolId symbol) const { return use_[symbol]; }
  Context context(SymbolId symbol) const;

 private:
  const Grammar& grammar_;
  IndexVector<SymbolId, std::uint64_t> length_;
  IndexVector<SymbolId, Use> use_;
};

}  // namespace cyk
