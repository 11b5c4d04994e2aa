#include "grammar/builder.h"

#include <algorithm>

#include "base/error.h"

namespace cyk {

GrammarBuilder GrammarBuilder::with_symbols_of(const Grammar& source) {
  GrammarBuilder builder(source.traits_);
  builder.grammar_.start_ = source.start_;
  builder.grammar_.symbols_ = source.symbols_;
  builder.grammar_.terminals_ = source.terminals_;
  builder.grammar_.nonterminals_ = source.nonterminals_;
  return builder;
}

SymbolId GrammarBuilder::terminal(const CharSet& chars) {
  const SymbolId id = terminal(chars.name());
  grammar_.symbols_[id].chars = chars;
  return id;
}

SymbolId GrammarBuilder::copy_symbol(const Symbol& symbol) {
  const SymbolId id = symbol.terminal ? terminal(symbol.name) : nonterminal(symbol.name);
  grammar_.symbols_[id] = symbol;
  return id;
}

SymbolId GrammarBuilder::intern(HashIndex<SymbolId>& names, std::string_view name, bool terminal) {
  const SymbolId fresh(grammar_.symbol_count());
  const SymbolId id =
      names.intern(hash_text(name), fresh, [&](SymbolId known) { return grammar_.name(known) == name; });
  if (id == fresh) grammar_.symbols_.push_back({std::string(name), terminal});
  return id;
}

RuleId GrammarBuilder::add_rule(SymbolId head, std::span<const SymbolId> body, double weight, Precedence precedence) {
  std::uint64_t hash = hash_mix(body.size(), std::uint64_t{head.value} << 32);
  for (const SymbolId symbol : body) hash = hash_mix(hash, symbol.value);
  const RuleId fresh(grammar_.rule_count());
  const RuleId id = known_rules_.intern(hash, fresh, [&](RuleId known) {
    const Rule rule = grammar_.rule(known);
    return rule.head == head && std::ranges::equal(rule.body, body);
  });
  if (id == fresh) {
    grammar_.rules_.push_back({head, static_cast<std::uint32_t>(grammar_.bodies_.size()),
                               static_cast<std::uint32_t>(body.size()), precedence, weight});
    grammar_.bodies_.insert(grammar_.bodies_.end(), body.begin(), body.end());
  } else if (grammar_.traits_.weighted) {
    grammar_.rules_[id].weight += weight;
  }
  return id;
}

void GrammarBuilder::reserve_rules(std::size_t count) {
  known_rules_.reserve(count);
  grammar_.rules_.reserve(count);
  grammar_.bodies_.reserve(2 * count);
}

Grammar GrammarBuilder::build() && {
  if (!grammar_.start_.valid()) {
    if (grammar_.rules_.empty()) throw Error(Fault::grammar, "the grammar has no rules");
    grammar_.start_ = grammar_.rules_.front().head;
  }
  Groups<SymbolId, RuleId>::Pairs heads;
  heads.reserve(grammar_.rule_count());
  for (const RuleId id : grammar_.rules()) heads.emplace_back(grammar_.rules_[id].head, id);
  grammar_.rules_by_head_ = {grammar_.symbol_count(), heads};
  return std::move(grammar_);
}

}  // namespace cyk
