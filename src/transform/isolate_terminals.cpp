// TERM: terminals out of long rules.
#include <algorithm>
#include <array>

#include "transform/passes.h"

namespace cyk {
namespace {

constexpr std::string_view kMarks = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
constexpr std::array<std::string_view, kMarks.size()> kMarkNames{
    "space", "bang",   "quote",     "hash",   "dollar", "percent", "amp",      "apos",   "lparen", "rparen", "star",
    "plus",  "comma",  "minus",     "dot",    "slash",  "colon",   "semi",     "lt",     "eq",     "gt",     "query",
    "at",    "lbrack", "backslash", "rbrack", "caret",  "under",   "backtick", "lbrace", "bar",    "rbrace", "tilde"};
constexpr std::size_t kLongestSpelledOut = 3;

bool is_plain_character(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); }

// Ta, Tid, Tplus, Tlteq; empty if no name that every format can spell suggests itself.
std::string name_for_terminal(std::string_view terminal) {
  if (std::ranges::all_of(terminal, [](char c) { return is_plain_character(c) || c == '_'; }) && terminal != "_") {
    return "T" + std::string(terminal);
  }
  if (terminal.size() > kLongestSpelledOut) return {};
  std::string name = "T";
  for (const char c : terminal) {
    const std::size_t mark = kMarks.find(c);
    if (mark == std::string_view::npos) return {};
    name += kMarkNames[mark];
  }
  return name;
}

}  // namespace

Rewritten isolate_terminals(const Grammar& grammar, Budget& budget, std::size_t first_position) {
  Rewriter out(grammar, budget);
  IndexVector<SymbolId, SymbolId> stand_ins(grammar.symbol_count());
  std::vector<SymbolId> isolated;
  const auto stand_in = [&](SymbolId terminal) {
    if (!stand_ins[terminal].valid()) {
      const std::string name = name_for_terminal(grammar.name(terminal));
      stand_ins[terminal] = name.empty() ? out.add_numbered_symbol("T", 1) : out.add_symbol(name);
      isolated.push_back(terminal);
    }
    return stand_ins[terminal];
  };

  std::vector<SymbolId> body;
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    body.assign(rule.body.begin(), rule.body.end());
    for (std::size_t i = first_position; body.size() > 1 && i < body.size(); ++i) {
      if (grammar.is_terminal(body[i])) body[i] = stand_in(body[i]);
    }
    out.add(rule.head, body, rule.weight, id);
  }
  for (const SymbolId terminal : isolated) out.add(stand_ins[terminal], {terminal}, 1, {});
  return std::move(out).finish();
}

}  // namespace cyk
