#include "questions/language/language.h"

#include "analysis/symbol_facts.h"
#include "grammar/builder.h"

namespace cyk::questions {
namespace {

using TerminalLetters = Groups<SymbolId, SharedLetter>;

TerminalLetters letters_of_terminals(const Alphabet& alphabet, const Vocabulary& vocabulary) {
  TerminalLetters::Pairs matches;
  for (const SharedLetter letter : vocabulary.letters()) {
    for (const SymbolId terminal : alphabet.terminals(vocabulary.letter_in(alphabet, letter))) {
      matches.emplace_back(terminal, letter);
    }
  }
  return {alphabet.grammar().symbol_count(), matches};
}

Grammar rules_within(const Grammar& grammar, const SymbolSet& symbols) {
  GrammarBuilder builder = GrammarBuilder::with_symbols_of(grammar);
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    if (symbols[rule.head] && body_within(rule, symbols)) builder.append_rule(rule.head, rule.body, rule.weight);
  }
  return std::move(builder).build();
}

Grammar usable_rules(const Grammar& grammar, const TerminalLetters& letters) {
  SymbolSet writable(grammar.symbol_count());
  for (const SymbolId id : grammar.symbols()) writable[id] = !grammar.is_terminal(id) || !letters[id].empty();
  const Grammar written = rules_within(grammar, writable);
  return rules_within(written, useful_symbols(written));
}

// Of the rules that begin with a terminal, the next token leaves only a few times its share.
std::uint64_t breadth_of(const Alphabet& alphabet) {
  const Grammar& grammar = alphabet.grammar();
  std::uint64_t led_by_terminal = 0;
  for (const RuleId id : grammar.rules()) {
    const std::span<const SymbolId> body = grammar.rule(id).body;
    if (!body.empty() && grammar.is_terminal(body.front())) ++led_by_terminal;
  }
  return grammar.rule_count() - led_by_terminal + 4 * led_by_terminal / alphabet.size();
}

}  // namespace

Language::Language(const Parser& parser, const Vocabulary& vocabulary)
    : parser_(parser),
      vocabulary_(vocabulary),
      letters_(letters_of_terminals(parser.alphabet(), vocabulary)),
      grammar_(usable_rules(parser.grammar(), letters_)),
      form_(grammar_),
      shortest_(grammar_),
      contexts_(shortest_),
      breadth_(breadth_of(parser.alphabet())) {}

Groups<SymbolId, ShortestContexts::Use> Language::find_uses() const {
  Groups<SymbolId, ShortestContexts::Use>::Pairs uses;
  for (const RuleId id : grammar_.rules()) {
    const std::span<const SymbolId> body = grammar_.rule(id).body;
    for (std::uint32_t i = 0; i < body.size(); ++i) uses.push_back({body[i], {id, i}});
  }
  return {grammar_.symbol_count(), uses};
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
  for (const SharedLetter letter : word) letters.push_back(vocabulary_.letter_in(parser_.alphabet(), letter));
  return letters;
}

bool Language::accepts(const Word& word, Budget& budget) const {
  const std::vector<Letter> letters = translate(word);
  return parser_.check(Input(parser_.alphabet(), letters), budget).accepted;
}

std::uint64_t Language::steps_to_parse(std::size_t length) const {
  const std::uint64_t tokens = length + 1;
  return 2000 + tokens * (200 + breadth_) + tokens * tokens * (20 + breadth_ / 16);
}

}  // namespace cyk::questions
