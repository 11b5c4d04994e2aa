// Reads the grammar of a yacc or Bison file, with its precedence. Declarations may come before or among the rules.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "base/text.h"
#include "formats/readers.h"
#include "formats/yacc/tokens.h"

namespace cyk {
namespace yacc {
namespace {

using Associativity = Precedence::Associativity;
using TokenKind = Token::Kind;

constexpr std::array<std::pair<std::string_view, Associativity>, 5> kPrecedenceDirectives{{
    {"%left", Associativity::left},
    {"%right", Associativity::right},
    {"%nonassoc", Associativity::none},
    {"%binary", Associativity::none},
    {"%precedence", Associativity::unspecified},
}};
// Those that belong to an alternative. Any other ends the rule.
constexpr std::array<std::string_view, 6> kRuleDirectives{"%prec",  "%empty",  "%dprec",
                                                          "%merge", "%expect", "%expect-rr"};

// `\'` is the token `'`. White space cannot be typed as a token, so `\n` stays as it is and a blank is `\x20`.
std::string typed_form(std::string_view literal) {
  std::string word;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] == '\\' && std::string_view("\\'\"?").find(literal[at + 1]) != std::string_view::npos) ++at;
    word += literal[at] == ' ' ? "\\x20" : literal.substr(at, 1);
  }
  return word;
}

class Reader {
 public:
  explicit Reader(Reading& reading)
      : reading_(reading),
        tokens_(cut_tokens(reading)),
        builder_({Format::yacc, reading.tokenization(Tokenization::words)}) {}

  Grammar read() && {
    while (at_ < tokens_.size()) {
      const Token& token = tokens_[at_++];
      if (token.kind == TokenKind::directive) {
        read_declaration(token.text);
      } else if (token.kind == TokenKind::head || (token.kind == TokenKind::bar && !alternatives_.empty())) {
        read_alternative(token.kind == TokenKind::head ? token.text : alternatives_.back().head);
      } else if (token.kind != TokenKind::end) {
        fail(token.text, "expected a rule, such as expr: expr '+' term ;");
      }
    }
    add_heads();
    for (const Alternative& alternative : alternatives_) add_rule(alternative);
    return reading_.finish(std::move(builder_));
  }

 private:
  struct Alternative {
    std::string_view head;
    std::vector<std::string_view> body;  // names and literals, as written
    std::string_view precedence_of;
  };

  [[noreturn]] void fail(std::string_view place, std::string message) const {
    reading_.fail(reading_.offset_of(place), std::move(message));
  }

  bool at_symbol() const {
    if (at_ == tokens_.size()) return false;
    const TokenKind kind = tokens_[at_].kind;
    return kind == TokenKind::name || kind == TokenKind::character || kind == TokenKind::string;
  }

  void read_declaration(std::string_view directive) {
    const std::size_t first = at_;
    while (at_symbol()) ++at_;
    const std::span<const Token> operands = std::span(tokens_).subspan(first, at_ - first);
    const auto* const associativity =
        std::ranges::find(kPrecedenceDirectives, directive, [](const auto& entry) { return entry.first; });
    if (associativity != kPrecedenceDirectives.end()) {
      if (levels_ == std::numeric_limits<std::uint16_t>::max()) fail(directive, "too many levels of precedence");
      ++levels_;
      for (const Token& operand : operands)
        precedences_.emplace_back(operand.text, Precedence{levels_, associativity->second});
      for (const Token& operand : operands) declared_.try_emplace(operand.text);
    } else if (directive == "%token" || directive == "%term") {
      declare_tokens(operands);
    } else if (directive == "%start" && !operands.empty() && start_.empty()) {
      start_ = operands.front().text;
    } else if (directive == "%default-prec" || directive == "%no-default-prec") {
      default_precedence_ = directive == "%default-prec";
    }
  }

  // A string after a name is another way to write it.
  void declare_tokens(std::span<const Token> operands) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool is_alias = i > 0 && operands[i].kind == TokenKind::string && operands[i - 1].kind != TokenKind::string;
      if (is_alias) aliases_.try_emplace(operands[i].text, operands[i - 1].text);
      declared_.try_emplace(operands[i].text);
    }
  }

  void read_alternative(std::string_view head) {
    Alternative& alternative = alternatives_.emplace_back(Alternative{head});
    while (at_ < tokens_.size()) {
      if (at_symbol()) {
        alternative.body.push_back(tokens_[at_++].text);
        continue;
      }
      const std::string_view directive = tokens_[at_].text;
      if (std::ranges::count(kRuleDirectives, directive) == 0) return;
      ++at_;
      if (directive != "%prec") continue;
      if (!at_symbol()) fail(directive, "%prec needs a token after it");
      alternative.precedence_of = tokens_[at_++].text;
    }
  }

  std::string_view unaliased(std::string_view written) const {
    const auto alias = aliases_.find(written);
    return alias == aliases_.end() ? written : alias->second;
  }

  void add_heads() {
    for (const auto& [written, precedence] : precedences_) declared_[unaliased(written)] = precedence;
    for (const Alternative& alternative : alternatives_) {
      if (declared_.contains(alternative.head))
        fail(alternative.head, quote(alternative.head) + " is declared as a token, and so can have no rule");
      builder_.nonterminal(alternative.head);
    }
    if (alternatives_.empty()) return;
    const SymbolId start = builder_.so_far().find_nonterminal(start_.empty() ? alternatives_.front().head : start_);
    if (!start.valid()) fail(start_, fmt::format("the start symbol {} has no rules", quote(start_)));
    builder_.set_start(start);
  }

  Precedence precedence_of(std::string_view written) const {
    const auto entry = declared_.find(unaliased(written));
    return entry == declared_.end() ? Precedence{} : entry->second;
  }

  // A literal is typed without its quotes, unless that is the name of another token.
  std::string terminal_name(std::string_view written) {
    if (written.front() != '\'' && written.front() != '"') {
      if (!declared_.contains(written)) {
        reading_.warn(reading_.offset_of(written),
                      fmt::format("{} has no rule and no %token, and is read as a token", quote(written)));
      }
      return std::string(written);
    }
    const std::string word = typed_form(written);
    const bool taken = word.empty() || declared_.contains(word) || builder_.so_far().find_terminal(word).valid();
    return taken ? written.front() + word + written.front() : word;
  }

  SymbolId symbol_of(std::string_view written) {
    if (const SymbolId head = builder_.so_far().find_nonterminal(written); head.valid()) return head;
    const auto [entry, fresh] = terminals_.try_emplace(unaliased(written));
    if (fresh) {
      entry->second = builder_.terminal(terminal_name(entry->first));
      builder_.set_precedence(entry->second, precedence_of(written));
    }
    return entry->second;
  }

  // As in Bison, a rule has the precedence of its last terminal, even if that has none.
  void add_rule(const Alternative& alternative) {
    if (std::ranges::count(alternative.body, "error") > 0) return;
    std::vector<SymbolId> body;
    Precedence precedence;
    for (const std::string_view written : alternative.body) {
      body.push_back(symbol_of(written));
      if (const Symbol& symbol = builder_.so_far().symbol(body.back()); symbol.terminal && default_precedence_) {
        precedence = symbol.precedence;
      }
    }
    if (!alternative.precedence_of.empty()) precedence = precedence_of(alternative.precedence_of);
    builder_.add_rule(builder_.nonterminal(alternative.head), body, 1, precedence);
  }

  Reading& reading_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::vector<Alternative> alternatives_;
  std::vector<std::pair<std::string_view, Precedence>> precedences_;
  std::uint16_t levels_ = 0;
  bool default_precedence_ = true;
  std::string_view start_;
  std::unordered_map<std::string_view, std::string_view> aliases_;
  std::unordered_map<std::string_view, Precedence> declared_;
  std::unordered_map<std::string_view, SymbolId> terminals_;
  GrammarBuilder builder_;
};

}  // namespace
}  // namespace yacc

Grammar read_yacc(Reading& reading) { return yacc::Reader(reading).read(); }

}  // namespace cyk
