#include "input/tree_view.h"

#include <fmt/core.h>

#include "base/nearest_name.h"

namespace cyk {
namespace {

SymbolId rule_named(const Grammar& grammar, std::string_view name) {
  if (const SymbolId symbol = grammar.find_nonterminal(name); symbol.valid()) return symbol;
  NearestName nearest(name);
  for (const SymbolId symbol : grammar.symbols()) {
    if (grammar.is_terminal(symbol) || grammar.symbol(symbol).hidden) continue;
    if (grammar.traits().format == Format::abnf && to_lower(grammar.name(symbol)) == to_lower(name)) return symbol;
    nearest.consider(grammar.name(symbol));
  }
  throw Error(Fault::usage, fmt::format("--keep: the grammar has no rule {}{}", quote(name), nearest.suggestion()));
}

}  // namespace

TreeView::TreeView(const Grammar& grammar) {
  for (const SymbolId symbol : grammar.symbols()) {
    shown.push_back(!grammar.symbol(symbol).hidden);
    labels.emplace_back(grammar.name(symbol));
  }
}

void TreeView::keep_only(const Grammar& grammar, std::span<const std::string> names) {
  shown.assign(shown.size(), false);
  for (const std::string& name : names) shown[rule_named(grammar, name)] = true;
  joins_text = grammar.traits().over_char_sets();
}

}  // namespace cyk
