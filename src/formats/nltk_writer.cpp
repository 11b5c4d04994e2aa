// Writes a grammar that NLTK itself loads, a rule a line.
#include <algorithm>

#include "base/text.h"
#include "formats/escapes.h"
#include "formats/writers.h"

namespace cyk {
namespace {

// Python's \w takes letters and digits, but not the combining marks.
bool fits_nltk_nonterminal(char32_t code_point, bool first) {
  if (code_point == '_' || code_point == '/') return true;
  if (std::u32string_view(U"^<>-").find(code_point) != std::u32string_view::npos) return !first;
  if (code_point < 0x80) return is_letter(code_point) || is_digit(code_point);
  return is_upper(code_point) || is_lower(code_point) ||
         (is_letter(code_point) && cell_width(code_point) == 2 && code_point >= 0x3040);
}

// Once one name has an escape, whatever looks like one needs one too.
std::string escape_for_nltk(const Symbol& symbol, bool escape_openings) {
  const std::string_view name = symbol.name;
  const bool has_both_quotes = name.find('\'') != std::string_view::npos && name.find('"') != std::string_view::npos;
  std::string escaped;
  for (std::size_t at = 0; at < name.size();) {
    const auto [code_point, size] = decode(name, at);
    const bool fits = symbol.terminal ? !is_control(code_point) && (code_point != '"' || !has_both_quotes)
                                      : fits_nltk_nonterminal(code_point, at == 0);
    const bool looks_escaped = escape_openings && name.substr(at).starts_with(kNltkEscape.opening);
    if (fits && !looks_escaped) {
      escaped += name.substr(at, size);
    } else {
      escaped += kNltkEscape.spell(code_point);
    }
    at += size;
  }
  return escaped;
}

IndexVector<SymbolId, std::string> nltk_spellings(const Grammar& grammar, bool escapes) {
  IndexVector<SymbolId, std::string> spellings;
  for (const SymbolId id : grammar.symbols()) {
    const std::string name = escapes ? escape_for_nltk(grammar.symbol(id), true) : grammar.name(id);
    const char mark = name.find('\'') == std::string::npos ? '\'' : '"';
    spellings.push_back(grammar.is_terminal(id) ? mark + name + mark : name);
  }
  return spellings;
}

}  // namespace

void write_nltk(const Grammar& grammar, TextSink& out) {
  bool escapes = false;
  for (const SymbolId id : grammar.symbols())
    escapes = escapes || escape_for_nltk(grammar.symbol(id), false) != grammar.name(id);
  const IndexVector<SymbolId, std::string> spellings = nltk_spellings(grammar, escapes);

  std::string& text = out.text();
  if (escapes) text += "#% " + std::string(kEscapedNamesDirective) + '\n';
  for (const std::string& directive : grammar.traits().directives) text += "#% " + directive + '\n';
  const auto write_rule = [&](const Rule& rule) {
    (text += spellings[rule.head]) += " ->";
    for (const SymbolId symbol : rule.body) (text += ' ') += spellings[symbol];
    if (grammar.traits().weighted) text += " [" + write_weight(rule.weight) + ']';
    text += '\n';
    out.spill();
  };
  if (grammar.rules_of(grammar.start()).empty()) write_rule({grammar.start(), std::vector(2, grammar.start())});
  for (const SymbolId head : nonterminals_in_order(grammar)) {
    for (const RuleId id : grammar.rules_of(head)) write_rule(grammar.rule(id));
  }
}

}  // namespace cyk
