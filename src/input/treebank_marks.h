// What a grammar induced from a treebank records in its `#%` lines, and how its labels are annotated.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grammar/grammar.h"

namespace cyk {

// Followed by the terminals that stand for unknown words.
constexpr std::string_view kWordClassesDirective = "word-classes";
// Followed by the settings. Only with this line do the two marks below mean anything in a name.
constexpr std::string_view kAnnotationDirective = "annotation";
// NP^S is an NP under an S.
constexpr char kParentMark = '^';
// NP^S<JJ> is the rest of such an NP's children, after a JJ.
constexpr char kRestMark = '<';

// What follows the first word, in the first directive that has this one.
std::optional<std::string_view> find_directive(const Grammar& grammar, std::string_view name);
inline bool is_annotated(const Grammar& grammar) { return find_directive(grammar, kAnnotationDirective).has_value(); }

inline std::string_view without_annotation(std::string_view name) { return name.substr(0, name.find(kParentMark, 1)); }
inline bool is_rest_symbol(std::string_view name) { return name.find(kRestMark, 1) != std::string_view::npos; }

// As a treebank spells the word: -LRB- and -RRB- for its round brackets.
std::string with_brackets_named(std::string_view word);

}  // namespace cyk
