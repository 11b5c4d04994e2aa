// Writes GBNF: a head a line, with the start first and called `root`.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/character_form.h"
#include "formats/writers.h"

namespace cyk {
namespace {

// llama.cpp has no `\^`, and long had no `\-`, so what is `special` and has no short escape is written in hexadecimal.
std::string gbnf_character(char32_t code_point, std::u32string_view special) {
  if (const std::size_t named = std::u32string_view(U"\n\r\t\\").find(code_point); named != std::u32string_view::npos) {
    return {'\\', "nrt\\"[named]};
  }
  const bool is_special = special.find(code_point) != std::u32string_view::npos;
  if (is_special && code_point != '-' && code_point != '^') return '\\' + to_utf8(code_point);
  const bool is_visible = code_point < 0x7F ? code_point >= ' ' : code_point > 0xFF && is_letter(code_point);
  if (is_visible && !is_special) return to_utf8(code_point);
  const auto value = static_cast<unsigned>(code_point);
  if (value <= 0xFF) return fmt::format("\\x{:02X}", value);
  return value <= 0xFFFF ? fmt::format("\\u{:04X}", value) : fmt::format("\\U{:08X}", value);
}

std::string gbnf_class(const CharSet& chars) {
  constexpr std::u32string_view kSpecial = U"[]-^";
  if (chars == ~CharSet()) return ".";
  const bool negated = chars.contains(0) && chars.contains(kMaxCodePoint);
  std::string text = negated ? "[^" : "[";
  for (const CharSet shown = negated ? ~chars : chars; const CharSet::Range& range : shown.ranges()) {
    text += gbnf_character(range.first, kSpecial);
    if (range.last > range.first) text += '-' + gbnf_character(range.last, kSpecial);
  }
  return text + ']';
}

std::string gbnf_body(const Grammar& grammar, const IndexVector<SymbolId, std::string>& names,
                      std::span<const SymbolId> body) {
  std::string text = body.empty() ? " \"\"" : "";
  bool in_string = false;
  for (const SymbolId id : body) {
    const Symbol& symbol = grammar.symbol(id);
    const std::span<const CharSet::Range> ranges = symbol.chars.ranges();
    const bool is_character = ranges.size() == 1 && ranges.front().first == ranges.front().last;
    if (std::exchange(in_string, is_character) != is_character) text += is_character ? " \"" : "\"";
    if (is_character) {
      text += gbnf_character(ranges.front().first, U"\"");
    } else {
      (text += ' ') += symbol.terminal ? gbnf_class(symbol.chars) : names[id];
    }
  }
  return in_string ? text + '"' : text;
}

// llama.cpp refuses left recursion, so `A -> A x | A y | z` is written `(z) (x | y)*`, which has as many derivations.
std::string gbnf_alternatives(const Grammar& grammar, const IndexVector<SymbolId, std::string>& names, SymbolId head) {
  const bool has_base = std::ranges::any_of(grammar.rules_of(head), [&](RuleId id) {
    return grammar.rule(id).body.empty() || grammar.rule(id).body.front() != head;
  });
  std::string bases;
  std::string loops;
  for (const RuleId id : grammar.rules_of(head)) {
    const std::span<const SymbolId> body = grammar.rule(id).body;
    const bool is_loop = has_base && !body.empty() && body.front() == head;
    std::string& text = is_loop ? loops : bases;
    (text += text.empty() ? "" : " |") += gbnf_body(grammar, names, body.subspan(is_loop ? 1 : 0));
  }
  if (loops.empty()) return bases;
  if (bases == loops) return " (" + loops + " )+";
  return (bases == " \"\"" ? "" : " (" + bases + " )") + " (" + loops + " )*";
}

}  // namespace

void write_gbnf(const Grammar& source, TextSink& out) {
  const Grammar grammar = over_characters(source);
  const IndexVector<SymbolId, std::string> names = hyphenated_names(grammar, "root");
  out.text() += remarks_on(source, '#');
  for (const SymbolId head : nonterminals_in_order(grammar)) {
    out.text() += names[head] + " ::=" + gbnf_alternatives(grammar, names, head) + '\n';
    out.spill();
  }
}

}  // namespace cyk
