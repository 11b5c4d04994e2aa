#include "questions/language/respelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "forest/ordered_trees.h"
#include "grammar/builder.h"
#include "input/treebank_marks.h"

namespace cyk::questions {
namespace {

// What `other` would cut a terminal of `own` into; nothing if it is to stay as it is.
std::vector<Symbol> pieces_of(const std::string& name, const Grammar& own, const Alphabet& other) {
  std::vector<Symbol> pieces;
  if (other.tokenization() == Tokenization::bytes) {
    for (const char byte : name) pieces.push_back({.chars = CharSet(static_cast<unsigned char>(byte))});
    return pieces;
  }
  if (other.tokenization() == Tokenization::code_points) {
    for (const char32_t code_point : to_code_points(name)) pieces.push_back({.chars = CharSet(code_point)});
    return pieces;
  }
  // A treebank grammar would read the name as a class of unknown words, which is no other spelling of it.
  if (other.grammar().find_terminal(name).valid() || find_directive(other.grammar(), kWordClassesDirective)) return {};
  const Input input(other, name);
  for (const Letter letter : input.letters()) {
    if (letter == kUnknownLetter) return {};
    pieces.push_back({.name = other.spell(letter)});
  }
  // A grammar that has both `==` and `=` means to tell them apart.
  const auto is_own = [&](const Symbol& piece) { return own.find_terminal(piece.name).valid(); };
  return std::ranges::all_of(pieces, is_own) ? std::vector<Symbol>() : pieces;
}

std::set<std::string_view> word_classes_of(const Grammar& grammar) {
  std::set<std::string_view> classes;
  for (const std::string_view name : split_words(find_directive(grammar, kWordClassesDirective).value_or(""))) {
    if (grammar.find_terminal(name).valid()) classes.insert(name);
  }
  return classes;
}

}  // namespace

// The user's rules keep their ids, and those of the hidden symbols follow.
Respelling::Respelling(const Parser& own, const Parser& other) : own_(own) {
  const Grammar& grammar = own.grammar();
  const bool to_char_sets = other.grammar().traits().over_char_sets();
  if (grammar.traits().over_char_sets()) {
    if (!to_char_sets || own.alphabet().tokenization() == other.alphabet().tokenization()) return;
    throw Error(Fault::usage, "one grammar reads bytes and the other code points; load both in the same way");
  }
  GrammarBuilder builder = GrammarBuilder::with_symbols_of(grammar);
  if (to_char_sets) builder.traits().tokenization = other.grammar().traits().tokenization;
  builder.traits().weighted = false;

  IndexVector<SymbolId, SymbolId> replacement;
  std::vector<std::pair<SymbolId, std::vector<SymbolId>>> spellings;
  for (const SymbolId symbol : grammar.symbols()) {
    replacement.add(symbol);
    if (!grammar.is_terminal(symbol)) continue;
    const std::string& name = grammar.name(symbol);
    const std::vector<Symbol> pieces = pieces_of(name, grammar, other.alphabet());
    if (pieces.empty()) continue;
    replacement[symbol] = builder.nonterminal('\n' + name);  // no reader gives such a name
    std::vector<SymbolId>& body = spellings.emplace_back(replacement[symbol], std::vector<SymbolId>()).second;
    for (const Symbol& piece : pieces) {
      body.push_back(to_char_sets ? builder.terminal(piece.chars) : builder.terminal(piece.name));
    }
    if (pieces.size() > 1 && !note_) {
      note_ = fmt::format("{} is one token to one grammar and {} to the other, so white space within it is ignored",
                          quote(name), pieces.size());
    }
  }
  if (spellings.empty() && !to_char_sets) return;

  for (const RuleId id : grammar.rules()) {
    std::vector<SymbolId> body;
    for (const SymbolId symbol : grammar.rule(id).body) body.push_back(replacement[symbol]);
    builder.add_rule(grammar.rule(id).head, body);
  }
  for (const auto& [head, body] : spellings) builder.add_rule(head, body);
  respelled_ = std::make_unique<const Parser>(std::move(builder).build(), own.engine());
}

std::vector<std::string> Respelling::original_tokens(const Input& sentence, Budget& budget) const {
  struct Leaves {
    void enter(RuleId, Position) {}
    void leaf(SymbolId terminal, Position) { tokens.push_back(grammar.name(terminal)); }
    void leave(RuleId, Position) {}

    const Grammar& grammar;
    std::vector<std::string> tokens;
  };
  Leaves leaves{own_.grammar(), {}};
  const std::unique_ptr<Chart> chart = respelled_->chart(sentence, budget);
  Tree tree = *OrderedTrees(*chart, budget).next();
  std::erase_if(tree.rules, [&](RuleId rule) { return rule.value >= own_.grammar().rule_count(); });
  walk(own_.grammar(), tree, leaves);
  return leaves.tokens;
}

bool read_unknown_words_alike(const Grammar& one, const Grammar& other) {
  return word_classes_of(one) == word_classes_of(other);
}

}  // namespace cyk::questions
