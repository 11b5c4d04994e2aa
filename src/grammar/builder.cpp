#include "grammar/builder.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/large_vector.h"

namespace cyk {
namespace {

// The rule in `known` with the same head and body, or else `fresh`.
inline RuleId intern_rule(HashIndex<RuleId>& known, const Grammar& grammar, const Rule& rule, RuleId fresh) {
  std::uint64_t hash = hash_mix(rule.body.size(), std::uint64_t{rule.head.value} << 32);
  for (const SymbolId symbol : rule.body) hash = hash_mix(hash, symbol.value);
  return known.intern(hash, fresh, [&](RuleId id) {
    const Rule other = grammar.rule(id);
    return other.head == rule.head && std::ranges::equal(other.body, rule.body);
  });
}

}  // namespace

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
  const RuleId fresh(grammar_.rule_count());
  const RuleId id = intern_rule(known_rules_, grammar_, {head, body}, fresh);
  if (id == fresh) {
    append_rule(head, body, weight, precedence);
  } else if (grammar_.traits_.weighted) {
    grammar_.rules_[id].weight += weight;
  }
  return id;
}

void GrammarBuilder::append_rule(SymbolId head, std::span<const SymbolId> body, double weight, Precedence precedence) {
  grammar_.rules_.push_back({head, static_cast<std::uint32_t>(grammar_.bodies_.size()),
                             static_cast<std::uint32_t>(body.size()), precedence, weight});
  for (const SymbolId symbol : body) grammar_.bodies_.push_back(symbol);
}

void GrammarBuilder::reserve_rules(std::size_t count) {
  known_rules_.reserve(count);
  reserve_appended_rules(count);
}

void GrammarBuilder::reserve_appended_rules(std::size_t count) {
  reserve_large(grammar_.rules_, count);
  reserve_large(grammar_.bodies_, 2 * count);
}

void GrammarBuilder::group_rules() {
  Groups<SymbolId, RuleId>::Pairs heads;
  heads.reserve(grammar_.rule_count());
  for (const RuleId id : grammar_.rules()) heads.emplace_back(grammar_.rules_[id].head, id);
  grammar_.rules_by_head_ = {grammar_.symbol_count(), heads};
}

// A head at a time, so that the table stays in the cache. Returns whether there were any.
bool GrammarBuilder::merge_duplicates() {
  bool found = false;
  for (const SymbolId head : grammar_.symbols()) {
    const std::span<const RuleId> rules = grammar_.rules_of(head);
    if (rules.size() < 2) continue;
    HashIndex<RuleId> known;
    known.reserve(rules.size() + 1);
    for (const RuleId id : rules) {
      const RuleId first = intern_rule(known, grammar_, grammar_.rule(id), id);
      if (first == id) continue;
      if (grammar_.traits_.weighted) grammar_.rules_[first].weight += grammar_.rules_[id].weight;
      grammar_.rules_[id].head = {};
      found = true;
    }
  }
  if (!found) return false;
  const std::vector<SymbolId> bodies = std::exchange(grammar_.bodies_, {});
  for (const Grammar::StoredRule& rule : std::exchange(grammar_.rules_, {})) {
    if (!rule.head.valid()) continue;
    append_rule(rule.head, std::span(bodies).subspan(rule.body_begin, rule.body_size), rule.weight, rule.precedence);
  }
  return true;
}

Grammar GrammarBuilder::build() && {
  if (!grammar_.start_.valid()) {
    if (grammar_.rules_.empty()) throw Error(Fault::grammar, "the grammar has no rules");
    grammar_.start_ = grammar_.rules_.front().head;
  }
  group_rules();
  if (known_rules_.size() < grammar_.rule_count() && merge_duplicates()) group_rules();
  return std::move(grammar_);
}

}  // namespace cyk
