#include "analysis/shortest.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "analysis/symbol_facts.h"

namespace cyk {
namespace {

template <class Id>
using ShortestFirst =
    std::priority_queue<std::pair<std::uint64_t, Id>, std::vector<std::pair<std::uint64_t, Id>>, std::greater<>>;

}  // namespace

// Knuth's generalisation of Dijkstra's method: a rule is queued once its whole right side is settled.
ShortestWords::ShortestWords(const Grammar& grammar)
    : grammar_(grammar),
      length_(grammar.symbol_count(), kNoLength),
      rule_(grammar.symbol_count()),
      lowest_(grammar.symbol_count()) {
  const SymbolSet productive = productive_symbols(grammar);
  for (const SymbolId symbol : grammar.symbols()) {
    lowest_[symbol] = symbol;
    if (grammar.is_terminal(symbol) && productive[symbol]) length_[symbol] = 1;
  }
  ShortestFirst<RuleId> ready;
  IndexVector<RuleId, std::uint32_t> missing(grammar.rule_count());
  Groups<SymbolId, RuleId>::Pairs waits;
  for (const RuleId id : grammar.rules()) {
    for (const SymbolId symbol : grammar.rule(id).body) {
      if (length_[symbol] != kNoLength) continue;
      ++missing[id];
      waits.emplace_back(symbol, id);
    }
    if (missing[id] == 0) ready.emplace(grammar.rule(id).body.size(), id);
  }
  const Groups<SymbolId, RuleId> waiting_for(grammar.symbol_count(), waits);
  while (!ready.empty()) {
    const auto [tokens, id] = ready.top();
    ready.pop();
    const SymbolId head = grammar.rule(id).head;
    if (length_[head] != kNoLength) continue;
    settle(id, tokens);
    for (const RuleId waiting : waiting_for[head]) {
      if (--missing[waiting] == 0) ready.emplace(length(grammar.rule(waiting).body), waiting);
    }
  }
}

void ShortestWords::settle(RuleId id, std::uint64_t length) {
  const Rule rule = grammar_.rule(id);
  length_[rule.head] = length;
  rule_[rule.head] = id;
  if (length == kHugeLength) return;
  for (const SymbolId child : rule.body) {
    if (length_[child] == length) lowest_[rule.head] = lowest_[child];
  }
}

std::uint64_t ShortestWords::length(std::span<const SymbolId> symbols) const {
  std::uint64_t total = 0;
  for (const SymbolId symbol : symbols) total = add_lengths(total, length_[symbol]);
  return total;
}

std::vector<SymbolId> ShortestWords::word(std::span<const SymbolId> symbols, std::size_t limit) const {
  std::vector<SymbolId> terminals;
  std::vector<SymbolId> pending(symbols.rbegin(), symbols.rend());
  while (!pending.empty() && terminals.size() < limit) {
    const SymbolId symbol = lowest_[pending.back()];
    pending.pop_back();
    if (grammar_.is_terminal(symbol)) {
      terminals.push_back(symbol);
    } else if (length_[symbol] != 0) {
      const std::span<const SymbolId> body = grammar_.rule(rule_[symbol]).body;
      pending.insert(pending.end(), body.rbegin(), body.rend());
    }
  }
  return terminals;
}

ShortestContexts::ShortestContexts(const ShortestWords& words)
    : grammar_(words.grammar()), length_(grammar_.symbol_count(), kNoLength), use_(grammar_.symbol_count()) {
  if (words.length(grammar_.start()) == kNoLength) return;
  ShortestFirst<SymbolId> reached;
  reached.emplace(length_[grammar_.start()] = 0, grammar_.start());
  while (!reached.empty()) {
    const auto [around, head] = reached.top();
    reached.pop();
    if (around > length_[head]) continue;
    for (const RuleId id : grammar_.rules_of(head)) {
      const std::span<const SymbolId> body = grammar_.rule(id).body;
      const std::uint64_t whole = words.length(body);
      if (whole == kNoLength) continue;
      // A saturated sum cannot be subtracted from, so the siblings are summed from both ends.
      std::vector<std::uint64_t> after(body.size() + 1);
      for (std::size_t i = body.size(); i-- > 0;) after[i] = add_lengths(after[i + 1], words.length(body[i]));
      std::uint64_t before = around;
      for (std::uint32_t i = 0; i < body.size(); ++i) {
        if (const std::uint64_t total = add_lengths(before, after[i + 1]); total < length_[body[i]]) {
          reached.emplace(length_[body[i]] = total, body[i]);
          use_[body[i]] = {id, i};
        }
        before = add_lengths(before, words.length(body[i]));
      }
    }
  }
}

ShortestContexts::Context ShortestContexts::context(SymbolId symbol) const {
  Context context;
  for (Use step = use_[symbol]; step.rule.valid(); step = use_[grammar_.rule(step.rule).head]) {
    const std::span<const SymbolId> body = grammar_.rule(step.rule).body;
    context.before.insert(context.before.end(), body.rend() - step.position, body.rend());
    context.after.insert(context.after.end(), body.begin() + step.position + 1, body.end());
  }
  std::ranges::reverse(context.before);
  return context;
}

}  // namespace cyk
