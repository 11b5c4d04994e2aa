#include "engines/textbook.h"

#include "base/bits.h"
#include "transform/passes.h"

namespace cyk {
namespace {

// The binary form as a grammar without weights, with every symbol under its id.
Grammar as_plain_grammar(const BinaryForm& form, Budget& budget) {
  GrammarBuilder symbols = GrammarBuilder::with_symbols_of(form.grammar());
  symbols.traits().weighted = false;
  const Grammar without_rules = std::move(symbols).build();
  Rewriter out(without_rules, budget);
  while (out.so_far().symbol_count() < form.symbol_count()) out.add_numbered_symbol("P", 1);
  for (const BinaryRuleId id : form.rules()) {
    const BinaryRule& rule = form.rule(id);
    if (rule.is_empty()) out.add(rule.head, {}, 1, {});
    if (rule.is_unit()) out.add(rule.head, {rule.left}, 1, {});
    if (rule.is_pair()) out.add(rule.head, {rule.left, rule.right}, 1, {});
  }
  return std::move(out).finish().grammar;
}

// No CLEAN: a table also shows the symbols that the start cannot reach.
Grammar cnf_with_every_symbol(const BinaryForm& form, Budget& budget) {
  Grammar grammar = add_new_start(as_plain_grammar(form, budget), budget).grammar;
  grammar = isolate_terminals(grammar, budget).grammar;
  grammar = remove_empty_rules(grammar, budget).grammar;
  return remove_unit_rules(grammar, budget).grammar;
}

}  // namespace

class TextbookEngine::Table : public TableChart {
 public:
  Table(const TextbookEngine& engine, const Input& input, Budget& budget)
      : TableChart(engine.grammar_, input.letters(), budget),
        engine_(engine),
        cell_words_(words_for_bits(engine.symbol_count_)) {
    const double n = length();
    const double words = n * (n + 1) / 2 * static_cast<double>(cell_words_);
    memory_ = Reservation(budget, whole_bytes(words * sizeof(std::uint64_t)), "the table");
    words_.resize(static_cast<std::size_t>(words));

    for (Position start = 0; start < length(); ++start) fill_token_cell(start);
    for (Position size = 2; size <= length(); ++size) {
      for (Position start = 0; start + size <= length(); ++start) {
        fill_cell(start, start + size);
        budget.progress(size * (3 * n - 2 * size) * size, n * n * n);
      }
    }
  }

  std::uint64_t ends(SymbolId symbol, Position start, std::size_t word) const override {
    std::uint64_t bits = 0;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      const auto end = static_cast<Position>(word * 64 + bit);
      if (start < end && end <= length() && holds(cell(start, end), symbol)) bits |= std::uint64_t{1} << bit;
    }
    return bits;
  }

 private:
  // A -> a
  void fill_token_cell(Position start) {
    for (const SymbolId terminal : alphabet().terminals(letters()[start])) {
      for (const SymbolId head : engine_.heads_by_terminal_[terminal]) insert(cell(start, start + 1), head);
    }
  }

  // A -> B C, with B left of some split and C right of it.
  void fill_cell(Position start, Position end) {
    const std::size_t whole = cell(start, end);
    for (Position split = start + 1; split < end; ++split) {
      const std::size_t right = cell(split, end);
      for_each_bit(std::span(words_).subspan(cell(start, split), cell_words_), [&](std::size_t left) {
        for (const PairRule& rule : engine_.rules_by_left_[SymbolId(left)]) {
          if (holds(right, rule.right)) insert(whole, rule.head);
        }
      });
    }
  }

  // Where a span's set of symbols begins.
  std::size_t cell(std::size_t start, std::size_t end) const { return (end * (end - 1) / 2 + start) * cell_words_; }
  bool holds(std::size_t cell, SymbolId symbol) const {
    return (words_[cell + symbol.value / 64] >> symbol.value % 64 & 1) != 0;
  }
  void insert(std::size_t cell, SymbolId symbol) {
    words_[cell + symbol.value / 64] |= std::uint64_t{1} << symbol.value % 64;
  }

  const TextbookEngine& engine_;
  std::size_t cell_words_;
  Reservation memory_;
  std::vector<std::uint64_t> words_;
};

TextbookEngine::TextbookEngine(const BinaryForm& form, const Alphabet& alphabet, Budget& budget)
    : grammar_(form, alphabet) {
  const Grammar cnf = cnf_with_every_symbol(form, budget);
  Groups<SymbolId, SymbolId>::Pairs terminal_rules;
  Groups<SymbolId, PairRule>::Pairs pair_rules;
  for (const RuleId id : cnf.rules()) {
    const Rule rule = cnf.rule(id);
    if (rule.body.size() == 1) terminal_rules.emplace_back(rule.body[0], rule.head);
    if (rule.body.size() == 2) pair_rules.emplace_back(rule.body[0], PairRule{rule.head, rule.body[1]});
  }
  symbol_count_ = cnf.symbol_count();
  heads_by_terminal_ = {symbol_count_, terminal_rules};
  rules_by_left_ = {symbol_count_, pair_rules};
}

std::unique_ptr<TableChart> TextbookEngine::chart(const Input& input, Budget& budget) const {
  return std::make_unique<Table>(*this, input, budget);
}

}  // namespace cyk
