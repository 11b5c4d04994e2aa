// Writes spaced textbook notation, a head a line, with quotes wherever the reader would misread or doubt a name.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/escapes.h"
#include "formats/textbook/stages.h"
#include "formats/writers.h"

namespace cyk {
namespace textbook {
namespace {

// ASCII marks that mean nothing to the reader unless the code below says so.
constexpr Text kHarmlessMarks = U"!$%&*+-/:<=>?@^~";

std::string in_quotes(std::string_view name) {
  const auto has = [plain = make_plain(name).chars](char32_t mark) { return is_one_of(mark, plain); };
  const char mark = has('\'') && !has('"') ? '"' : '\'';
  std::string text(1, mark);
  for (std::size_t at = 0; at < name.size();) {
    const auto [code_point, size] = decode(name, at);
    const std::u32string plain = make_plain(name.substr(at, size)).chars;
    // What cleans to nothing, or is an accent on the opening mark, would get lost.
    const bool clings =
        plain.empty() || (at == 0 && is_letter(code_point) && !is_upper(code_point) && !is_lower(code_point) &&
                          (cell_width(code_point) != 2 || code_point < 0x3041));
    const bool needs_escape = is_space(code_point) || is_control(code_point) || clings || is_one_of(mark, plain) ||
                              (code_point == '\\' && (at + 1 == name.size() || name[at + 1] == 'u') && name.size() > 1);
    text += needs_escape ? kTextbookEscape.spell(code_point) : std::string(name.substr(at, size));
    at += size;
  }
  return text + mark;
}

// Letters, digits and `_`, with single hyphens inside and primes at the end.
bool is_plain_word(Text name) {
  name = name.substr(0, skip_back_while(name, name.size(), [](char32_t character) { return character == '\''; }));
  const auto fits = [](char32_t character) {
    return character != kEpsilon && (is_word_character(character) || character == '-');
  };
  return !name.empty() && std::ranges::all_of(name, fits) && name.front() != '-' && name.back() != '-' &&
         name.find(U"--") == kNowhere && (name.front() < 0x300 || cell_width(name.front()) > 0);
}

bool can_be_bare_head(Text name) {
  if (name.size() >= kLongestHead || may_mean_empty_word(name)) return false;
  if (is_plain_word(name)) return !is_decimal_digit(name.front());
  const auto fits_inside = [](char32_t character) {
    return is_word_character(character) || is_one_of(character, U" -");
  };
  const Text inner = name.size() > 2 ? name.substr(1, name.size() - 2) : Text();
  return name.starts_with('<') && name.ends_with('>') && !inner.empty() && is_letter(inner.front()) &&
         is_word_character(inner.back()) && std::ranges::all_of(inner, fits_inside);
}

class Speller {
 public:
  explicit Speller(const Grammar& grammar) : grammar_(grammar), spellings_(grammar.symbol_count()) {
    for (const SymbolId head : nonterminals_in_order(grammar)) spell_head(head);
    survey_rules();
    for (const SymbolId symbol : terminals_) {
      const std::string& name = grammar.name(symbol);
      const PlainText plain = make_plain(name);
      const bool bare = plain.chars == to_code_points(name) && can_be_bare_terminal(symbol, plain.chars);
      spellings_[symbol] = bare ? name : in_quotes(name);
      quotes_punctuation_ =
          quotes_punctuation_ || (!bare && std::ranges::none_of(to_code_points(name), is_letter_or_digit));
      has_bare_word_ = has_bare_word_ ||
                       (bare && is_plain_word(plain.chars) && std::ranges::any_of(plain.chars, is_letter_or_digit));
    }
    if (has_unbalanced_body_ || (quotes_punctuation_ && !has_bare_word_)) quote_all_punctuation();
  }

  const std::string& operator[](SymbolId symbol) const { return spellings_[symbol]; }

 private:
  void spell_head(SymbolId head) {
    const std::string& name = grammar_.name(head);
    const std::u32string plain = make_plain(name).chars;
    const bool bare = can_be_bare_head(plain) && name.find_first_of("\t\n\r") == std::string::npos &&
                      make_plain(name + ' ').origins[plain.size()] == name.size() && make_plain(name).origins[0] == 0 &&
                      plain_heads_.insert(plain).second;
    spellings_[head] = bare ? name : '<' + in_quotes(name) + '>';
    has_short_heads_ = has_short_heads_ && bare && is_short_name(plain);
    has_angle_heads_ = has_angle_heads_ || !bare || plain.front() == '<';
    has_bar_ = has_bar_ || grammar_.rules_of(head).size() > 1;
  }

  void survey_rules() {
    for (const RuleId id : grammar_.rules()) {
      const std::span<const SymbolId> body = grammar_.rule(id).body;
      has_blank_ = has_blank_ || body.size() > 1;
      std::ptrdiff_t depth = 0;
      for (const SymbolId symbol : body) {
        if (!grammar_.is_terminal(symbol)) continue;
        terminals_.insert(symbol);
        if (grammar_.name(symbol) == "(") ++depth;
        if (grammar_.name(symbol) == ")" && depth > 0) --depth;
      }
      has_unbalanced_body_ =
          has_unbalanced_body_ || (depth > 0 && grammar_.rules_of(grammar_.rule(id).head).size() > 1);
      if (!body.empty()) last_.insert(body.back());
      if (body.size() == 1) alone_.insert(body.front());
      if (std::ranges::all_of(body, [this](SymbolId symbol) { return grammar_.is_terminal(symbol); })) {
        among_terminals_.insert(body.begin(), body.end());
      }
    }
  }

  bool can_be_bare_terminal(SymbolId terminal, Text name) const {
    if (name.empty() || plain_heads_.contains(std::u32string(name)) || std::ranges::any_of(name, is_upper))
      return false;
    if (may_mean_empty_word(name) || (alone_.contains(terminal) && is_doubtful_alone(name))) return false;
    if (name.size() > 1 && has_short_heads_ && !has_blank_) return false;
    if (is_plain_word(name)) return can_be_bare_word(name);
    if (name == U"(" || name == U")") return true;
    if (name == U";" || name == U".") return name == U";" && !last_.contains(terminal);
    if (name == U",") return !last_.contains(terminal) && !among_terminals_.contains(terminal);
    if (name.size() == 1 && name.front() >= 0x80) {
      return !arrow_at(name, 0) && !is_space(name.front()) && !is_control(name.front()) && !is_letter(name.front());
    }
    return can_be_bare_operator(name);
  }

  bool can_be_bare_word(Text name) const {
    if (is_one_of('\'', name) || (is_one_of('-', name) && !is_letter(name.back()))) return false;
    if (is_one_of('-', name))
      return name.size() > 3 && is_letter(name.front()) &&
             !plain_heads_.contains(std::u32string(name.substr(0, name.find('-')))) && name.find('-') > 1;
    const auto is_terminal = [this](char32_t letter) { return grammar_.find_terminal(to_utf8(letter)).valid(); };
    return name.size() == 1 || !has_short_heads_ || !std::ranges::all_of(name, is_terminal);
  }

  bool can_be_bare_operator(Text name) const {
    if (name.find_first_not_of(kHarmlessMarks) != kNowhere) return false;
    if (name == U"/") return has_bar_;
    return !is_one_of('/', name) && name.find(U"->") == kNowhere && !(has_angle_heads_ && is_one_of('<', name));
  }

  // Bare brackets could be taken for EBNF.
  void quote_all_punctuation() {
    for (const SymbolId symbol : terminals_) {
      const std::string& name = grammar_.name(symbol);
      if (name.find_first_not_of("()*+?") == std::string::npos) spellings_[symbol] = in_quotes(name);
    }
  }

  const Grammar& grammar_;
  IndexVector<SymbolId, std::string> spellings_;
  std::set<std::u32string> plain_heads_;
  std::set<SymbolId> terminals_;
  std::set<SymbolId> last_;             // of some body
  std::set<SymbolId> alone_;            // in some body
  std::set<SymbolId> among_terminals_;  // in some body without nonterminals
  bool has_short_heads_ = true;
  bool has_angle_heads_ = false;
  bool has_bar_ = false;
  bool has_blank_ = false;
  bool has_unbalanced_body_ = false;
  bool quotes_punctuation_ = false;
  bool has_bare_word_ = false;
};

}  // namespace
}  // namespace textbook

std::string write_textbook(const Grammar& source) {
  const Grammar grammar = with_rules_for_all(with_sets_listed(source, Format::textbook));
  const textbook::Speller spellings(grammar);
  std::string text;
  for (const SymbolId head : nonterminals_in_order(grammar)) {
    text += spellings[head];
    std::string_view separator = " ->";
    for (const RuleId id : grammar.rules_of(head)) {
      const Rule rule = grammar.rule(id);
      text += std::exchange(separator, " |");
      for (const SymbolId symbol : rule.body) (text += ' ') += spellings[symbol];
      if (rule.body.empty()) text += " ε";
      if (grammar.traits().weighted) text += " [" + write_weight(rule.weight) + ']';
    }
    text += '\n';
  }
  return text;
}

}  // namespace cyk
