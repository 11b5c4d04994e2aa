// Each cell is worked out again from the student's own smaller cells: rightly, and in each of the usual wrong ways.
// Where several wrong ways give what the student wrote, the one that explains most of the whole table is named.
#include "teaching/marking.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/bits.h"
#include "base/text.h"
#include "teaching/cnf_advice.h"
#include "teaching/show.h"
#include "teaching/show_table.h"

namespace cyk {
namespace {

struct Method {
  enum class Order { right, swapped, both };
  Order order = Order::right;
  std::optional<Position> only_split;
  bool only_cnf_rules = false;
};

// CYK on the binary form, in which the student's cells stand in for the computed ones.
class Replay {
 public:
  Replay(const CykTable& right, const StudentTable& student)
      : right_(right),
        form_(right.chart().form()),
        believed_(right.size(), Bits(form_.symbol_count())),
        outside_cnf_(right.grammar().rule_count()) {
    for (const RuleId rule : rules_outside_cnf(right.grammar())) outside_cnf_.insert(rule.value);
    for_each_cell(right.size(), [&](CellSpan span) {
      Bits cell(form_.symbol_count());
      for (const SymbolId symbol : student.cells[span]) cell.insert(symbol.value);
      close(span, {}, true, cell);
      believed_[span] = std::move(cell);
    });
  }

  std::vector<SymbolId> fill(CellSpan span, const Method& method) const {
    Bits cell(form_.symbol_count());
    close(span, method, false, cell);
    std::vector<SymbolId> symbols;
    std::ranges::copy_if(right_.nonterminals(), std::back_inserter(symbols),
                         [&](SymbolId symbol) { return cell.contains(symbol.value); });
    return symbols;
  }

 private:
  bool is_helper(SymbolId symbol) const { return form_.is_prefix(symbol) || right_.grammar().symbol(symbol).hidden; }

  void close(CellSpan span, const Method& method, bool only_helpers, Bits& cell) const {
    for (bool grew = true; grew;) {
      right_.budget().poll();
      grew = false;
      for (const BinaryRuleId id : form_.rules()) {
        const BinaryRule& rule = form_.rule(id);
        if (cell.contains(rule.head.value) || (only_helpers && !is_helper(rule.head))) continue;
        if (method.only_cnf_rules && (is_helper(rule.head) || outside_cnf_.contains(rule.source.value))) continue;
        if (fits(rule, span, method, cell)) grew = cell.insert(rule.head.value);
      }
    }
  }

  bool fits(const BinaryRule& rule, CellSpan span, const Method& method, const Bits& cell) const {
    const auto holds = [&](SymbolId symbol, Position start, Position end) {
      if (start == end || form_.is_terminal(symbol)) return right_.chart().derives(symbol, start, end);
      return (CellSpan{start, end} == span ? cell : believed_[{start, end}]).contains(symbol.value);
    };
    if (!rule.is_pair()) return rule.is_unit() && holds(rule.left, span.start, span.end);
    for (Position at = span.start; at <= span.end; ++at) {
      const bool is_inner_split = span.start < at && at < span.end;
      if (is_inner_split ? method.only_split.value_or(at) != at : method.only_cnf_rules) continue;
      if (method.order != Method::Order::swapped && holds(rule.left, span.start, at) && holds(rule.right, at, span.end))
        return true;
      if (method.order != Method::Order::right && holds(rule.right, span.start, at) && holds(rule.left, at, span.end))
        return true;
    }
    return false;
  }

  const CykTable& right_;
  const BinaryForm& form_;
  CellMap<Bits> believed_;
  Bits outside_cnf_;
};

std::vector<SymbolId> without(std::vector<SymbolId> symbols, const std::vector<SymbolId>& others) {
  std::erase_if(symbols, [&](SymbolId symbol) { return std::ranges::find(others, symbol) != others.end(); });
  return symbols;
}

// On a tie the earlier is named, so the more specific come first.
constexpr std::array kHabits{Mistake::not_cnf,  Mistake::swapped,   Mistake::swapped,
                             Mistake::kept_one, Mistake::one_split, Mistake::invented_match};

struct CellEvidence {
  std::vector<SymbolId> due;  // from the student's own smaller cells
  std::array<bool, kHabits.size()> fits_habit{};
};

CellEvidence examine(const Replay& replay, CellSpan span, const std::vector<SymbolId>& given) {
  CellEvidence evidence{replay.fill(span, {})};
  bool from_one_split = span.length() == 1 && given == evidence.due;
  for (Position at = span.start + 1; at < span.end && !from_one_split; ++at)
    from_one_split = given == replay.fill(span, {.only_split = at});
  evidence.fits_habit = {
      given == replay.fill(span, {.only_cnf_rules = true}),
      given == replay.fill(span, {.order = Method::Order::swapped}),
      given == replay.fill(span, {.order = Method::Order::both}),
      given.size() == std::min<std::size_t>(evidence.due.size(), 1) && without(given, evidence.due).empty(),
      from_one_split,
      without(evidence.due, given).empty()};
  return evidence;
}

std::string_view mistake_in_words(Mistake mistake) {
  static constexpr std::array kWords{
      "It follows from the errors in smaller cells.",
      "Only the rules in CNF were applied, but the grammar is not in CNF.",
      "The left and right cells were swapped, but order matters in the product.",
      "Only one nonterminal was kept, where several fit.",
      "Only one split was tried, not all of them.",
      "A match was invented: where no rule fits, nothing is added.",
      "A matching rule was missed.",
      "The start symbol was looked for in the bottom row, but only the top cell decides.",
      "The input is accepted exactly if the top cell holds the start symbol.",
  };
  return kWords[static_cast<std::size_t>(mistake)];
}

Text why_it_belongs(const CykTable& right, CellSpan span, SymbolId symbol, Layout layout) {
  const Grammar& grammar = right.grammar();
  const CellWork work = right.work(span);
  for (const auto& [at, rules] : work.splits) {
    for (const RuleId rule : rules) {
      if (grammar.rule(rule).head != symbol) continue;
      return show_rule(grammar, rule) + " on " + cell_name({span.start, at}, layout) + " × " +
             cell_name({at, span.end}, layout);
    }
  }
  return show_use(grammar, *std::ranges::find(work.other_rules, symbol,
                                              [&](const RuleUse& use) { return grammar.rule(use.rule).head; }));
}

// `due` is what the student's own smaller cells give.
Text explain_error(const CykTable& right, const WrongCell& wrong, const std::vector<SymbolId>& given,
                   const std::vector<SymbolId>& due, Layout layout) {
  Text text = std::string(mistake_in_words(wrong.mistake));
  if (wrong.mistake == Mistake::consequence) return text;
  std::vector<Text> invented;
  for (const SymbolId symbol : without(given, due)) invented.push_back(show_symbol(right.grammar(), symbol));
  if (!invented.empty()) {
    text += " No rule of " + join_in_words(invented, "or") +
            (wrong.span.length() == 1 ? " gives this token." : " fits your cells at any split.");
  }
  for (const SymbolId symbol : without(wrong.expected, given)) {
    text += " " + show_symbol(right.grammar(), symbol) + " comes from " +
            why_it_belongs(right, wrong.span, symbol, layout) + ".";
  }
  return text;
}

std::optional<Mistake> mark_verdict(const CykTable& right, const StudentTable& student) {
  if (!student.claims_accepted || *student.claims_accepted == right.chart().accepted()) return std::nullopt;
  const auto holds_start = [&](CellSpan span) {
    return std::ranges::count(student.cells[span], right.grammar().start()) > 0;
  };
  if (*student.claims_accepted == holds_start({0, right.size()})) return Mistake::consequence;
  bool in_bottom_row = false;
  for (Position i = 0; i < right.size(); ++i) in_bottom_row = in_bottom_row || holds_start({i, i + 1});
  return *student.claims_accepted == in_bottom_row ? Mistake::bottom_row : Mistake::top_cell;
}

}  // namespace

std::string_view mistake_name(Mistake mistake) {
  static constexpr std::array kNames{"consequence",    "not-cnf",     "swapped",    "kept-one", "one-split",
                                     "invented-match", "missed-rule", "bottom-row", "top-cell"};
  return kNames[static_cast<std::size_t>(mistake)];
}

Marking mark_table(const CykTable& right, const StudentTable& student, Layout layout) {
  const Replay replay(right, student);
  CellMap<CellEvidence> evidence(right.size());
  std::array<std::size_t, kHabits.size()> cells_explained{};
  for_each_cell(right.size(), [&](CellSpan span) {
    evidence[span] = examine(replay, span, student.cells[span]);
    for (std::size_t i = 0; i < kHabits.size(); ++i) cells_explained[i] += evidence[span].fits_habit[i] ? 1 : 0;
  });
  const auto diagnose = [&](const CellEvidence& cell, const std::vector<SymbolId>& given) {
    if (given == cell.due) return Mistake::consequence;
    Mistake likeliest = without(given, cell.due).empty() ? Mistake::missed_rule : Mistake::invented_match;
    std::size_t most_explained = 0;
    for (std::size_t i = 0; i < kHabits.size(); ++i) {
      if (!cell.fits_habit[i] || cells_explained[i] <= most_explained) continue;
      likeliest = kHabits[i];
      most_explained = cells_explained[i];
    }
    return likeliest;
  };

  Marking marking{.verdict_mistake = mark_verdict(right, student)};
  for_each_cell(right.size(), [&](CellSpan span) {
    const std::vector<SymbolId>& given = student.cells[span];
    WrongCell wrong{span, right.cell(span), diagnose(evidence[span], given)};
    if (given == wrong.expected) return;
    wrong.explanation = explain_error(right, wrong, given, evidence[span].due, layout);
    marking.cells.push_back(std::move(wrong));
  });
  return marking;
}

Document show_marking(const CykTable& right, const StudentTable& student, const Marking& marking, Layout layout) {
  const Grammar& grammar = right.grammar();
  Triangle triangle = empty_triangle(right.input(), layout);
  for_each_cell(right.size(), [&](CellSpan span) {
    triangle.rows[span.length() - 1][span.start] = show_cell(grammar, student.cells[span]);
  });
  List first_errors;
  List consequences;
  for (const WrongCell& wrong : marking.cells) {
    const bool follows = wrong.mistake == Mistake::consequence;
    triangle.rows[wrong.span.length() - 1][wrong.span.start].mark = follows ? Mark::suspect : Mark::wrong;
    const Text correction = cell_name(wrong.span, layout) + " should be " + show_set(grammar, wrong.expected) +
                            ", not " + show_set(grammar, student.cells[wrong.span]) + ".";
    (follows ? consequences : first_errors)
        .items.push_back(follows ? correction : correction + " " + wrong.explanation);
  }

  Document document{.title = "A marked CYK table"};
  const std::size_t cells = std::size_t{right.size()} * (right.size() + 1) / 2;
  const std::string score = marking.cells.empty()
                                ? "Every cell is right."
                                : fmt::format("Wrong: {} of {}.", marking.cells.size(), plural(cells, "cell"));
  document.add(std::move(triangle))
      .paragraph(strong(score) + fmt::format(" The table was read as {}.", student.reading));
  if (!first_errors.items.empty()) document.paragraph("First errors, marked ✗:").add(std::move(first_errors));
  if (!consequences.items.empty())
    document.paragraph("Their consequences, marked ! and rightly worked from wrong cells:")
        .add(std::move(consequences));
  if (marking.verdict_mistake) {
    document.paragraph(strong(right.chart().accepted() ? "The verdict is wrong: the input is accepted. "
                                                       : "The verdict is wrong: the input is rejected. ") +
                       std::string(mistake_in_words(*marking.verdict_mistake)));
  } else if (student.claims_accepted) {
    document.paragraph("The verdict is right.");
  }
  return document;
}

}  // namespace cyk
