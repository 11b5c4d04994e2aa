#include "engines/earley/looped_grammar.h"

#include <array>
#include <map>
#include <string>

namespace cyk::earley {
namespace {

// A cycle that is entered at more symbols than this is left as it is, since each needs loops of its own.
constexpr std::size_t kMostEntries = 8;

Components<SymbolId> find_right_recursion(const Grammar& grammar) {
  Groups<SymbolId, SymbolId>::Pairs last_children;
  for (const RuleId id : grammar.rules()) {
    if (const Rule rule = grammar.rule(id); !rule.body.empty()) last_children.emplace_back(rule.head, rule.body.back());
  }
  return find_components(Groups<SymbolId, SymbolId>(grammar.symbol_count(), last_children));
}

class LoopMaker {
 public:
  explicit LoopMaker(const BinaryForm& form)
      : form_(form),
        grammar_(form.grammar()),
        cycles_(find_right_recursion(grammar_)),
        builder_(GrammarBuilder::with_symbols_of(grammar_)),
        is_entry_(grammar_.symbol_count()) {}

  Rewritten run() && {
    find_entries();
    for (const ComponentId component : cycles_.ids()) {
      const std::span<const SymbolId> members = cycles_.members[component];
      if (cycles_.cyclic[component] && can_loop(members)) {
        rewrite(members);
        continue;
      }
      for (const SymbolId member : members) {
        for (const RuleId id : grammar_.rules_of(member)) add(member, grammar_.rule(id).body, id);
      }
    }
    return {std::move(builder_).build(), std::move(origins_)};
  }

 private:
  // `from` derives `symbol` and then `to`. An exit has no `to`.
  struct Turn {
    SymbolId from;
    SymbolId symbol;
    SymbolId to;
  };

  bool recurs(const Rule& rule) const {
    return !rule.body.empty() && cycles_.of[rule.body.back()] == cycles_.of[rule.head];
  }

  void find_entries() {
    is_entry_[grammar_.start()] = true;
    for (const RuleId id : grammar_.rules()) {
      const Rule rule = grammar_.rule(id);
      for (const SymbolId child : rule.body.first(rule.body.size() - (recurs(rule) ? 1 : 0))) is_entry_[child] = true;
    }
  }

  // On a cycle of unit steps, the order of trees depends on the symbols that stand over a span.
  bool can_loop(std::span<const SymbolId> members) const {
    std::size_t entries = 0;
    for (const SymbolId member : members) {
      if (form_.on_unit_cycle(member)) return false;
      if (is_entry_[member]) ++entries;
    }
    return entries <= kMostEntries;
  }

  void rewrite(std::span<const SymbolId> members) {
    const std::vector<Turn> turns = add_turns(members);
    for (const SymbolId entry : members) {
      if (!is_entry_[entry]) continue;
      std::map<SymbolId, SymbolId> loop_to;
      for (const SymbolId member : members) loop_to[member] = add_symbol();
      add(loop_to[entry], {}, {});
      for (const auto [from, symbol, to] : turns) {
        add(to.valid() ? loop_to[to] : entry, std::array{loop_to[from], symbol}, {});
      }
    }
  }

  std::vector<Turn> add_turns(std::span<const SymbolId> members) {
    std::vector<Turn> turns;
    for (const SymbolId member : members) {
      const SymbolId exit = turns.emplace_back(Turn{member, add_symbol(), {}}).symbol;
      for (const RuleId id : grammar_.rules_of(member)) {
        if (const Rule rule = grammar_.rule(id); recurs(rule)) {
          turns.push_back({member, add_symbol(), rule.body.back()});
          add(turns.back().symbol, rule.body.first(rule.body.size() - 1), id);
        } else {
          add(exit, rule.body, id);
        }
      }
    }
    return turns;
  }

  SymbolId add_symbol() {
    const SymbolId fresh(builder_.so_far().symbol_count());
    while (builder_.nonterminal("loop " + std::to_string(++names_tried_)) != fresh) continue;
    return fresh;
  }

  // No two are equal, so the builder keeps their numbers.
  void add(SymbolId head, std::span<const SymbolId> body, RuleId origin) {
    builder_.append_rule(head, body, 1);
    origins_.push_back(origin);
  }

  const BinaryForm& form_;
  const Grammar& grammar_;
  Components<SymbolId> cycles_;
  GrammarBuilder builder_;
  SymbolSet is_entry_;
  IndexVector<RuleId, RuleId> origins_;
  std::size_t names_tried_ = 0;
};

}  // namespace

Rewritten LoopedGrammar::make_loops(const BinaryForm& form) { return LoopMaker(form).run(); }

}  // namespace cyk::earley
