// BIN: long rules into pairs. Linear in the grammar's size.
#include <algorithm>

#include "analysis/symbol_facts.h"
#include "transform/passes.h"

namespace cyk {
namespace {

// DEL makes at most 2 to this power copies of a rule that is left whole.
constexpr std::ptrdiff_t kMaxNullablesInWholeRule = 4;

class RuleSplitter {
 public:
  RuleSplitter(const Grammar& grammar, Budget& budget) : grammar_(grammar), out_(grammar, budget) {}

  template <class ShouldSplit>
  Rewritten run(ShouldSplit should_split) && {
    for (const RuleId id : grammar_.rules()) {
      const Rule rule = grammar_.rule(id);
      if (rule.body.size() > 2 && should_split(rule)) {
        out_.add(rule.head, {rule.body.front(), symbol_for(rule.body.subspan(1), id)}, rule.weight, id);
      } else {
        out_.keep(id);
      }
    }
    for (const Suffix& suffix : suffixes_) out_.add(suffix.symbol, {suffix.first, suffix.rest}, 1, suffix.origin);
    return std::move(out_).finish();
  }

 private:
  using SuffixId = Index<struct SuffixTag>;
  struct Suffix {
    SymbolId symbol;
    SymbolId first;
    SymbolId rest;
    RuleId origin;
  };

  static std::uint64_t hash_pair(SymbolId first, SymbolId rest) {
    return hash_mix(first.value, std::uint64_t{rest.value} << 32);
  }

  SymbolId symbol_for(std::span<const SymbolId> symbols, RuleId origin) {
    SymbolId known = symbols.back();
    std::size_t missing = symbols.size() - 1;
    for (; missing > 0; --missing) {
      const SymbolId first = symbols[missing - 1];
      const SuffixId found = index_.find(hash_pair(first, known), [&](SuffixId id) {
        return suffixes_[id].first == first && suffixes_[id].rest == known;
      });
      if (!found.valid()) break;
      known = suffixes_[found].symbol;
    }
    // New symbols are numbered from the left, as they are read.
    std::vector<SymbolId> chain(missing);
    for (SymbolId& symbol : chain) symbol = out_.add_numbered_symbol("X", 1);
    chain.push_back(known);
    for (std::size_t i = 0; i < missing; ++i) {
      const SuffixId id = suffixes_.add({chain[i], symbols[i], chain[i + 1], origin});
      index_.intern(hash_pair(symbols[i], chain[i + 1]), id, [](SuffixId) { return false; });
    }
    return chain.front();
  }

  const Grammar& grammar_;
  Rewriter out_;
  IndexVector<SuffixId, Suffix> suffixes_;
  HashIndex<SuffixId> index_;
};

}  // namespace

Rewritten split_long_rules(const Grammar& grammar, Budget& budget) {
  return RuleSplitter(grammar, budget).run([](const Rule&) { return true; });
}

Rewritten split_very_nullable_rules(const Grammar& grammar, Budget& budget) {
  const SymbolSet nullable = nullable_symbols(grammar);
  return RuleSplitter(grammar, budget).run([&](const Rule& rule) {
    return std::ranges::count_if(rule.body, [&](SymbolId symbol) { return nullable[symbol]; }) >
           kMaxNullablesInWholeRule;
  });
}

}  // namespace cyk
