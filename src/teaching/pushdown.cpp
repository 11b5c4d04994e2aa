#include "teaching/pushdown.h"

#include <algorithm>

#include "analysis/symbol_facts.h"
#include "teaching/show.h"

namespace cyk {
namespace {

// Of the unread input and of the stack, in a row of the trace.
constexpr std::size_t kMostSymbolsInTraceCell = 24;

std::span<const SymbolId> read_by(const Rule& rule) { return rule.body.first(rule.body.empty() ? 0 : 1); }
std::span<const SymbolId> pushed_by(const Rule& rule) { return rule.body.subspan(read_by(rule).size()); }

std::vector<SymbolId> automaton_alphabet(const Grammar& gnf, bool terminals) {
  const SymbolSet reachable = reachable_symbols(gnf);
  std::vector<SymbolId> symbols;
  for (const SymbolId symbol : gnf.symbols()) {
    if (reachable[symbol] && gnf.is_terminal(symbol) == terminals) symbols.push_back(symbol);
  }
  return symbols;
}

}  // namespace

std::vector<Configuration> accepting_run(const Grammar& gnf, const Tree& tree, Budget& budget) {
  constexpr std::uint64_t kBytesPerStackSymbol = 32;  // here, and in the report
  std::uint64_t height = 1;
  std::uint64_t heights = 0;
  for (const RuleId move : tree.rules) heights += height = height - 1 + pushed_by(gnf.rule(move)).size();
  budget.require((heights + tree.rules.size() * 8 * kMostSymbolsInTraceCell) * kBytesPerStackSymbol, "the trace");

  std::vector<Configuration> run{{0, {gnf.start()}}};
  for (const RuleId move : tree.rules) {
    const Rule rule = gnf.rule(move);
    Configuration next{run.back().read + static_cast<Position>(read_by(rule).size()),
                       {pushed_by(rule).begin(), pushed_by(rule).end()}};
    next.stack.insert(next.stack.end(), run.back().stack.begin() + 1, run.back().stack.end());
    run.back().next_move = move;
    run.push_back(std::move(next));
    budget.poll();
  }
  return run;
}

Document show_automaton(const Grammar& gnf) {
  Document document{.title = "Pushdown automaton"};
  document.paragraph("The automaton has one state, starts with " + show_symbol(gnf, gnf.start()) +
                     " on its stack, and accepts by empty stack.");
  document.add(List{{"Input alphabet: " + show_set(gnf, automaton_alphabet(gnf, true)),
                     "Stack alphabet: " + show_set(gnf, automaton_alphabet(gnf, false))}});
  Grid moves{{"Move", "Read", "Pop", "Push, top first"}};
  for (const RuleId id : gnf.rules()) {
    const Rule rule = gnf.rule(id);
    moves.rows.push_back({Text(std::to_string(id.value + 1)), show_symbols(gnf, read_by(rule)),
                          show_symbol(gnf, rule.head), show_symbols(gnf, pushed_by(rule))});
  }
  moves.rows.empty() ? document.paragraph("It has no moves: the language is empty.") : document.add(std::move(moves));
  return document;
}

Document show_run(const Grammar& gnf, const Input& input, const std::vector<Configuration>& run) {
  Grid trace{{"Unread input", "Stack, top first", "Next move"}};
  for (const Configuration& now : run) {
    const Position end = std::min(input.size(), static_cast<Position>(now.read + kMostSymbolsInTraceCell));
    const auto top = std::span(now.stack).first(std::min(now.stack.size(), kMostSymbolsInTraceCell));
    trace.rows.push_back({show_word(input, now.read, end) + (end < input.size() ? " …" : ""),
                          show_symbols(gnf, top) + (top.size() < now.stack.size() ? " …" : ""),
                          Text(now.next_move.valid() ? std::to_string(now.next_move.value + 1) : "accept")});
  }
  Document document;
  document.paragraph("An accepting run:").add(std::move(trace));
  return document;
}

void write_automaton(const Grammar& gnf, JsonWriter& json) {
  json.begin_object().field("start", gnf.name(gnf.start()));
  write_symbol_names(gnf, automaton_alphabet(gnf, true), json.key("input_alphabet"));
  write_symbol_names(gnf, automaton_alphabet(gnf, false), json.key("stack_alphabet"));
  json.key("moves").begin_array();
  for (const RuleId id : gnf.rules()) {
    const Rule rule = gnf.rule(id);
    json.begin_object().key("read");
    rule.body.empty() ? json.value(nullptr) : json.value(gnf.name(rule.body.front()));
    write_symbol_names(gnf, pushed_by(rule), json.field("pop", gnf.name(rule.head)).key("push"));
    if (gnf.traits().weighted) json.field("weight", rule.weight);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_run(const Grammar& gnf, const std::vector<Configuration>& run, JsonWriter& json) {
  json.begin_array();
  for (const Configuration& now : run) {
    write_symbol_names(gnf, now.stack, json.begin_object().field("position", now.read).key("stack"));
    json.field("move", now.next_move.valid() ? std::optional(now.next_move.value) : std::nullopt).end_object();
  }
  json.end_array();
}

}  // namespace cyk
