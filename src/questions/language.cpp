#include "questions/language.h"

#include "analysis/symbol_facts.h"
#include "base/text.h"
#include "grammar/builder.h"

namespace cyk::questions {
namespace {

using TerminalLetters = IndexVector<SymbolId, std::span<const SharedLetter>>;

TerminalLetters letters_of_terminals(const Grammar& grammar, const Vocabulary& vocabulary) {
  TerminalLetters letters(grammar.symbol_count());
  for (const SymbolId id : grammar.symbols()) {
    if (grammar.is_terminal(id)) letters[id] = vocabulary.letters(grammar.symbol(id));
  }
  return letters;
}

Grammar rules_within(const Grammar& grammar, const SymbolSet& symbols) {
  GrammarBuilder builder = GrammarBuilder::with_symbols_of(grammar);
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (symbols[rule.head] && body_within(rule, symbols)) builder.add_rule(rule.head, rule.body, rule.weight);
  }
  return std::move(builder).build();
}

Grammar usable_rules(const Grammar& grammar, const TerminalLetters& letters) {
  SymbolSet writable(grammar.symbol_count());
  for (const SymbolId id : grammar.symbols()) writable[id] = !grammar.is_terminal(id) || !letters[id].empty();
  const Grammar written = rules_within(grammar, writable);
  return rules_within(written, useful_symbols(written));
}

}  // namespace

Language::Language(const Parser& parser, const Vocabulary& vocabulary)
    : parser_(parser),
      vocabulary_(vocabulary),
      letters_(letters_of_terminals(parser.grammar(), vocabulary)),
      grammar_(usable_rules(parser.grammar(), letters_)),
      form_(grammar_),
      shortest_(grammar_),
      contexts_(shortest_) {
  for (const SharedLetter letter : vocabulary.letters()) {
    own_letters_.add(vocabulary.letter_in(parser.alphabet(), letter));
  }
}

std::optional<std::string> Language::note_on_unwritable_terminals() const {
  const Grammar& whole = parser_.grammar();
  if (whole.traits().over_char_sets()) return std::nullopt;
  for (const RuleId id : whole.rules()) {
    for (const SymbolId symbol : whole.rule(id).body) {
      if (!whole.is_terminal(symbol) || !letters_[symbol].empty()) continue;
      return "no text is cut into the terminal " + quote(whole.name(symbol)) +
             ", so rules with such terminals are left out";
    }
  }
  return std::nullopt;
}

Word Language::shortest_word(std::span<const SymbolId> symbols) const {
  Word word;
  for (const SymbolId terminal : shortest_.word(symbols, kMaxSentenceLength))
    word.push_back(letters_[terminal].front());
  return word;
}

std::vector<Letter> Language::translate(const Word& word) const {
  std::vector<Letter> letters;
  letters.reserve(word.size());
  for (const SharedLetter letter : word) letters.push_back(own_letters_[letter]);
  return letters;
}

bool Language::accepts(const Word& word, Budget& budget) const {
  const std::vector<Letter> letters = translate(word);
  return parser_.check(Input(parser_.alphabet(), letters), budget).accepted;
}

std::uint64_t Language::steps_to_parse(std::size_t length) const {
  const std::uint64_t tokens = length + 1;
  return 2000 + tokens * (200 + grammar_.size()) + tokens * tokens * (20 + grammar_.size() / 16);
}

}  // namespace cyk::questions
