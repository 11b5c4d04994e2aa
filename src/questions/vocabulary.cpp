#include "questions/vocabulary.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "grammar/builder.h"
#include "input/cursor.h"

namespace cyk::questions {
namespace {

// A quoted terminal may hold white space, and then no text matches it.
bool can_be_typed(const Alphabet& alphabet, SymbolId terminal) {
  Cursor cursor(alphabet, alphabet.grammar().name(terminal));
  const std::span<const Letter> cut = cursor.next();
  return cut.size() == 1 && cut.front() == alphabet.letter_of_terminal(terminal);
}

// The terminals of all the grammars, and last of all one for the code points that are never written.
Grammar gather_terminals(const std::vector<const Alphabet*>& alphabets, const CharSet& unwritten) {
  GrammarBuilder builder(alphabets.front()->grammar().traits());
  builder.set_start(builder.nonterminal("start"));
  for (const Alphabet* alphabet : alphabets) {
    const Grammar& grammar = alphabet->grammar();
    for (const SymbolId id : grammar.symbols()) {
      if (!grammar.is_terminal(id)) continue;
      if (grammar.traits().over_char_sets()) {
        builder.terminal(grammar.symbol(id).chars);
      } else if (can_be_typed(*alphabet, id)) {
        builder.terminal(grammar.name(id));
      }
    }
  }
  if (builder.traits().over_char_sets()) builder.terminal(unwritten);
  return std::move(builder).build();
}

}  // namespace

bool joins_tokens(const Grammar& grammar) {
  if (grammar.traits().tokenization != Tokenization::textbook) {
    return grammar.traits().tokenization != Tokenization::words;
  }
  for (const SymbolId id : grammar.symbols()) {
    if (!grammar.is_terminal(id)) continue;
    const std::string& name = grammar.name(id);
    if (count_code_points(name) != 1) return false;
    const char32_t only = decode(name).code_point;
    // Other characters may be cleaned into something else, or combine with their neighbours.
    const bool stands_alone = only < 0x80 || (is_letter(only) && cell_width(only) > 0 && to_nfkc(name) == name);
    if (!stands_alone) return false;
  }
  return true;
}

Vocabulary::Vocabulary(const std::vector<const Alphabet*>& alphabets, const CharSet& banned) {
  const bool over_bytes = alphabets.front()->tokenization() == Tokenization::bytes;
  const CharSet unwritten = banned | (over_bytes ? CharSet(0x100, kMaxCodePoint) : CharSet(0xD800, 0xDFFF));
  terminals_ = gather_terminals(alphabets, unwritten);
  const bool over_char_sets = terminals_.traits().over_char_sets();

  const Alphabet joint(terminals_);
  std::vector<std::tuple<bool, std::string, Letter>> by_readability;
  for (const Letter letter : joint.known_letters()) {
    if (over_char_sets && !(joint.chars(letter) & unwritten).empty()) continue;
    std::string token = joint.spell(letter);
    const bool invisible = static_cast<unsigned char>(token.front()) < ' ';
    by_readability.emplace_back(invisible, std::move(token), letter);
  }
  std::ranges::sort(by_readability);

  Groups<SymbolId, SharedLetter>::Pairs matches;
  for (auto& [invisible, token, letter] : by_readability) {
    const SharedLetter shared = tokens_.add(std::move(token));
    if (over_char_sets) chars_.add(joint.chars(letter));
    for (const SymbolId terminal : joint.terminals(letter)) matches.emplace_back(terminal, shared);
  }
  letters_ = {terminals_.symbol_count(), matches};
  if (!std::ranges::all_of(alphabets, joins_tokens, &Alphabet::grammar)) separator_ = " ";
}

std::span<const SharedLetter> Vocabulary::letters(const Symbol& terminal) const {
  const SymbolId id =
      terminals_.find_terminal(terminals_.traits().over_char_sets() ? terminal.chars.name() : terminal.name);
  return id.valid() ? letters_[id] : std::span<const SharedLetter>();
}

Letter Vocabulary::letter_in(const Alphabet& alphabet, SharedLetter letter) const {
  if (chars_.empty()) return alphabet.letter_of_word(tokens_[letter]);
  return alphabet.letter_of_code_point(chars_[letter].ranges().front().first);
}

std::string Vocabulary::spell(const Word& word) const {
  std::string text;
  for (const SharedLetter letter : word) {
    if (!text.empty()) text += separator_;
    text += tokens_[letter];
  }
  return text;
}

void Vocabulary::append_code_point(char32_t code_point, std::string& text) const {
  if (code_point < 0x80 || terminals_.traits().tokenization == Tokenization::bytes) {
    text += static_cast<char>(code_point);
  } else {
    text += to_utf8(code_point);
  }
}

}  // namespace cyk::questions
