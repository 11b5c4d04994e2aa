// Symbols, rules, words and trees as parts of a Document.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "document/document.h"
#include "grammar/grammar.h"
#include "grammar/tree.h"
#include "input/input.h"

namespace cyk {

// A larger picture could not be read, and is refused.
constexpr std::size_t kMaxFigureNodes = 5000;
void require_drawable(std::size_t nodes);

// A terminal is quoted where it could be misread.
Text show_symbol(const Grammar& grammar, SymbolId symbol);
// "A b C", or "ε".
Text show_symbols(const Grammar& grammar, std::span<const SymbolId> symbols);
// "{A, C}", or "∅".
Text show_set(const Grammar& grammar, std::span<const SymbolId> symbols);
// "A b C [0.5]"; the weight shows in a weighted grammar.
Text show_body(const Grammar& grammar, RuleId rule);
// "S → A b C".
Text show_rule(const Grammar& grammar, RuleId rule);
// A line for each head that has rules, the start first.
RuleListing show_grammar(const Grammar& grammar);

// White space is made visible.
Text show_token(std::string_view token);
// "b a a", or "ε".
Text show_word(std::span<const std::string> tokens);
Text show_word(const Input& input, Position start, Position end);
inline Text show_word(const Input& input) { return show_word(input, 0, input.size()); }

// Hidden symbols are left out. `marks` is empty or has one for each of `tree.rules`, and `token_marks` likewise for
// each token.
TreeFigure tree_figure(const Grammar& grammar, const Tree& tree, const Input& input, std::span<const Mark> marks = {},
                       std::span<const Mark> token_marks = {});

}  // namespace cyk
