// Symbols, rules, words and trees as parts of a Document.
#include "teaching/show.h"

#include <fmt/format.h>

#include <vector>

#include "base/text.h"

namespace cyk {
namespace {

bool has_space(std::string_view text) { return find_space(text, 0, true) < text.size(); }

std::vector<Text> show_each(const Grammar& grammar, std::span<const SymbolId> symbols) {
  std::vector<Text> shown;
  for (const SymbolId symbol : symbols) shown.push_back(show_symbol(grammar, symbol));
  return shown;
}

class FigureBuilder {
 public:
  FigureBuilder(const Grammar& grammar, const Input& input, std::span<const Mark> marks,
                std::span<const Mark> token_marks)
      : grammar_(grammar), input_(input), marks_(marks), token_marks_(token_marks) {}

  void enter(RuleId rule, Position) {
    const Mark mark = marks_.empty() ? Mark::none : marks_[rules_seen_++];
    if (is_hidden(rule)) return;
    add(show_symbol(grammar_, grammar_.rule(rule).head), false, mark);
    open_.push_back(figure_.nodes.size() - 1);
  }

  void leaf(SymbolId, Position position) {
    add(show_token(input_.token(position)), true, token_marks_.empty() ? Mark::none : token_marks_[position]);
  }

  void leave(RuleId rule, Position) {
    if (is_hidden(rule)) return;
    if (open_.back() + 1 == figure_.nodes.size()) add("ε", false, Mark::none);
    open_.pop_back();
  }

  TreeFigure take() { return std::move(figure_); }

 private:
  bool is_hidden(RuleId rule) const { return !open_.empty() && grammar_.symbol(grammar_.rule(rule).head).hidden; }

  void add(Text label, bool is_token, Mark mark) {
    require_drawable(figure_.nodes.size() + 1);
    figure_.nodes.push_back({std::move(label), open_.empty() ? 0 : open_.back(), is_token, mark});
  }

  const Grammar& grammar_;
  const Input& input_;
  std::span<const Mark> marks_;
  std::span<const Mark> token_marks_;
  std::size_t rules_seen_ = 0;
  std::vector<std::size_t> open_;
  TreeFigure figure_;
};

}  // namespace

void require_drawable(std::size_t nodes) {
  if (nodes <= kMaxFigureNodes) return;
  throw Error(Fault::limit,
              fmt::format("a tree of over {} is too large to draw; use a shorter input, or print it in brackets",
                          plural(kMaxFigureNodes, "node")));
}

Text show_symbol(const Grammar& grammar, SymbolId symbol) {
  const std::string& name = grammar.name(symbol);
  if (!grammar.is_terminal(symbol)) return nonterminal(name);
  const bool misleads = name.empty() || name == "|" || name == "ε" || name == "→" || has_space(name) ||
                        grammar.find_nonterminal(name).valid();
  return terminal(misleads ? quote(name) : name);
}

Text show_symbols(const Grammar& grammar, std::span<const SymbolId> symbols) {
  return symbols.empty() ? Text("ε") : join(show_each(grammar, symbols), " ");
}

Text show_set(const Grammar& grammar, std::span<const SymbolId> symbols) { return set_of(show_each(grammar, symbols)); }

Text show_body(const Grammar& grammar, RuleId rule) {
  Text body = show_symbols(grammar, grammar.rule(rule).body);
  if (grammar.traits().weighted) body += fmt::format(" [{:.4g}]", grammar.rule(rule).weight);
  return body;
}

Text show_rule(const Grammar& grammar, RuleId rule) {
  return show_symbol(grammar, grammar.rule(rule).head) + " → " + show_symbols(grammar, grammar.rule(rule).body);
}

RuleListing show_grammar(const Grammar& grammar) {
  RuleListing listing;
  SymbolSet listed(grammar.symbol_count(), false);
  const auto list = [&](SymbolId head) {
    if (listed[head] || grammar.rules_of(head).empty()) return;
    listed[head] = true;
    RuleListing::Line& line = listing.lines.emplace_back();
    line.head = show_symbol(grammar, head);
    for (const RuleId rule : grammar.rules_of(head)) line.bodies.push_back(show_body(grammar, rule));
  };
  list(grammar.start());
  for (const RuleId rule : grammar.rules()) list(grammar.rule(rule).head);
  return listing;
}

Text show_token(std::string_view token) {
  if (token == " ") return terminal("␣");
  const std::string visible = printable(token);
  return terminal(visible.empty() || has_space(visible) ? quote(token) : visible);
}

Text show_word(std::span<const std::string> tokens) {
  std::vector<Text> shown;
  for (const std::string& token : tokens) shown.push_back(show_token(token));
  return shown.empty() ? Text("ε") : join(shown, " ");
}

Text show_word(const Input& input, Position start, Position end) {
  std::vector<std::string> tokens;
  for (Position position = start; position < end; ++position) tokens.emplace_back(input.token(position));
  return show_word(tokens);
}

TreeFigure tree_figure(const Grammar& grammar, const Tree& tree, const Input& input, std::span<const Mark> marks,
                       std::span<const Mark> token_marks) {
  FigureBuilder builder(grammar, input, marks, token_marks);
  walk(grammar, tree, builder);
  return builder.take();
}

}  // namespace cyk
