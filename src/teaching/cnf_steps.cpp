#include "teaching/cnf_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/symbol_facts.h"
#include "base/text.h"
#include "teaching/show.h"
#include "transform/passes.h"
#include "transform/rule_index.h"

namespace cyk {
namespace {

constexpr std::string_view kShowingSteps = "showing the steps";

std::string_view pass_title(Pass pass) {
  constexpr std::array<std::string_view, 6> kTitles{"a new start symbol",    "terminals out of long rules",
                                                    "long rules into pairs", "empty rules out",
                                                    "unit rules out",        "useless symbols out"};
  return kTitles[static_cast<std::size_t>(pass)];
}

Text purpose_of_start(const CnfStep& step, const Grammar& before, const PassOrder& order) {
  const Text old_start = show_symbol(before, before.start());
  if (step.result.grammar.start() == before.start()) {
    return "A new start is needed only if the old one is both nullable and on a right side, and " + old_start +
           " is not.";
  }
  if (order.always_new_start) return "A new start symbol is on no right side, so it may keep an empty rule.";
  return old_start + " is nullable and on a right side, so only a new start symbol can keep the empty word." +
         (step.inserted ? " This step is added to the order for that reason." : "");
}

Text purpose_of(const CnfStep& step, const Grammar& before, const PassOrder& order) {
  switch (step.pass) {
    case Pass::start:
      return purpose_of_start(step, before, order);
    case Pass::term:
      return "In a right side of two or more symbols, each terminal gives way to a nonterminal that derives only it.";
    case Pass::bin:
      return "A right side of three or more symbols keeps its first, and a new nonterminal derives the rest.";
    case Pass::del:
      return "Each rule gets a copy for each way to leave out nullable symbols. Only the start may keep an empty rule.";
    case Pass::unit:
      return "For each unit pair (" + variable("A") + ", " + variable("B") + "), where " + variable("A") + " derives " +
             variable("B") + " by unit rules alone, " + variable("A") + " takes the other rules of " + variable("B") +
             ".";
    case Pass::clean:
      break;
  }
  return Text("First the symbols that derive no word go, and then those that the start cannot reach.") +
         (step.inserted ? " This step is added to the order, since the others assume it." : "");
}

// The symbols of `whole` that are missing from its subsequence `part`.
std::vector<Text> symbols_left_out(const Grammar& grammar, std::span<const SymbolId> whole,
                                   std::span<const SymbolId> part) {
  std::vector<Text> missing;
  for (const SymbolId symbol : whole) {
    if (!part.empty() && part.front() == symbol) {
      part = part.subspan(1);
    } else {
      missing.push_back(show_symbol(grammar, symbol));
    }
  }
  return missing;
}

// A long rule is the origin of many, and would be repeated beside each.
Text show_origin(const Grammar& grammar, RuleId id) {
  constexpr std::size_t kMostSymbolsQuoted = 12;
  const Rule rule = grammar.rule(id);
  const bool is_long = rule.body.size() > kMostSymbolsQuoted;
  return show_symbol(grammar, rule.head) + " → " +
         show_symbols(grammar, is_long ? rule.body.first(kMostSymbolsQuoted) : rule.body) + (is_long ? " …" : "");
}

Text why_added(const CnfStep& step, const Grammar& before, RuleId id) {
  const Rule rule = step.result.grammar.rule(id);
  const RuleId origin = step.result.origins[id];
  if (step.pass == Pass::start) return "the new start";
  if (!origin.valid()) return "stands for " + show_symbols(before, rule.body);
  Text from = "from " + show_origin(before, origin);
  if (step.pass == Pass::del) {
    return from + ", without " + join_in_words(symbols_left_out(before, before.rule(origin).body, rule.body), "and");
  }
  if (step.pass != Pass::unit) return from;
  return from + ", by the pair (" + show_symbol(before, rule.head) + ", " +
         show_symbol(before, before.rule(origin).head) + ")";
}

Text why_removed(const CnfStep& step, const Grammar& before, const SymbolSet& productive, RuleId id) {
  const Rule rule = before.rule(id);
  if (step.pass == Pass::term) return "has a terminal beside other symbols";
  if (step.pass == Pass::bin) return "has " + plural(rule.body.size(), "symbol");
  if (step.pass == Pass::del && rule.body.empty()) return "an empty rule";
  if (step.pass == Pass::unit && is_unit_rule(before, rule)) return "a unit rule";
  for (const SymbolId symbol : rule.body) {
    if (step.pass == Pass::clean) {
      if (!productive[symbol]) return show_symbol(before, symbol) + " derives no word";
    } else if (!before.is_terminal(symbol) && step.result.grammar.rules_of(symbol).empty()) {
      return show_symbol(before, symbol) + " has no rules left";
    }
  }
  return "the start cannot reach " + show_symbol(before, rule.head);
}

// Symbols keep their ids after their last rule has gone, so those that count are the ones that a rule mentions.
SymbolSet nonterminals_in_use(const Grammar& grammar) {
  SymbolSet used(grammar.symbol_count());
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    used[rule.head] = true;
    for (const SymbolId symbol : rule.body) used[symbol] = !grammar.is_terminal(symbol);
  }
  return used;
}

template <class Holds>
std::vector<SymbolId> nonterminals_where(const Grammar& grammar, Holds holds) {
  const SymbolSet used = nonterminals_in_use(grammar);
  std::vector<SymbolId> symbols;
  for (const SymbolId symbol : grammar.symbols()) {
    if (used[symbol] && holds(symbol)) symbols.push_back(symbol);
  }
  return symbols;
}

std::size_t count_nonterminals(const Grammar& grammar) {
  return static_cast<std::size_t>(std::ranges::count(nonterminals_in_use(grammar), true));
}

void show_whole_grammar(const Grammar& grammar, const std::string& opening, Document& document) {
  if (grammar.rule_count() == 0) {
    document.paragraph("No rule is left: the language is empty.");
    return;
  }
  document.paragraph(fmt::format("{} {} and {}, of size {}:", opening,
                                 plural(count_nonterminals(grammar), "nonterminal"),
                                 plural(grammar.rule_count(), "rule"), grammar.size()));
  document.add(show_grammar(grammar));
}

// Writes rules as JSON, and lets it go as it grows.
class JsonRuleWriter {
 public:
  JsonRuleWriter(JsonWriter& json, TextSink& out, Budget& budget) : json_(json), out_(out), budget_(budget) {}

  // With one field beside the rule's own.
  void write_rule(const Grammar& grammar, RuleId id, std::string_view key, const auto& value) {
    const Rule rule = grammar.rule(id);
    json_.begin_object().field("head", grammar.name(rule.head)).key("body").begin_array();
    for (const SymbolId symbol : rule.body) {
      json_.begin_object().field(grammar.is_terminal(symbol) ? "text" : "symbol", grammar.name(symbol)).end_object();
    }
    json_.end_array();
    if (grammar.traits().weighted) json_.field("weight", rule.weight);
    json_.field("text", show_rule(grammar, id).plain()).field(key, value).end_object();
    out_.spill();
    budget_.poll();
  }

  // `added` ascends.
  void write_grammar_fields(const Grammar& grammar, std::span<const RuleId> added) {
    json_.field("start", grammar.name(grammar.start())).key("rules").begin_array();
    for (const RuleId id : grammar.rules()) {
      const bool is_new = !added.empty() && added.front() == id;
      if (is_new) added = added.subspan(1);
      write_rule(grammar, id, "new", is_new);
    }
    json_.end_array().field("nonterminals", count_nonterminals(grammar)).field("size", grammar.size());
  }

 private:
  JsonWriter& json_;
  TextSink& out_;
  Budget& budget_;
};

}  // namespace

CnfSteps::CnfSteps(const CnfConversion& conversion, Budget& budget)
    : conversion_(conversion), budget_(budget), memory_(budget, 0, kShowingSteps) {
  for (std::size_t step = 0; step < conversion.steps().size(); ++step) explanations_.push_back(explain(step));
}

CnfSteps::Explanation CnfSteps::explain(std::size_t step) {
  const CnfStep& done = conversion_.steps()[step];
  const Grammar& before = conversion_.before(step);
  const Grammar& after = done.result.grammar;
  Explanation explanation{.purpose = purpose_of(done, before, conversion_.order()),
                          .productive = productive_symbols(before)};
  if (done.pass == Pass::del) {
    const SymbolSet nullable = nullable_symbols(before);
    explanation.nullable = nonterminals_where(before, [&](SymbolId id) { return nullable[id]; });
  } else if (done.pass == Pass::unit) {
    find_unit_pairs(before, explanation);
  } else if (done.pass == Pass::clean) {
    const SymbolSet& productive = explanation.productive;
    const SymbolSet useful = useful_symbols(before);
    explanation.unproductive = nonterminals_where(before, [&](SymbolId id) { return !productive[id]; });
    explanation.unreachable = nonterminals_where(before, [&](SymbolId id) { return productive[id] && !useful[id]; });
  }

  const RuleIndex old_rules(before);
  IndexVector<RuleId, bool> kept(before.rule_count());
  for (const RuleId id : after.rules()) {
    const Rule rule = after.rule(id);
    if (const RuleId old = old_rules.find(rule.head, rule.body); old.valid()) {
      kept[old] = true;
      explanation.reweighted |= before.rule(old).weight != rule.weight;
    } else {
      explanation.added.push_back(id);
    }
    budget_.poll();
  }
  for (const RuleId id : before.rules()) {
    if (!kept[id]) explanation.removed.push_back(id);
  }
  return explanation;
}

void CnfSteps::find_unit_pairs(const Grammar& grammar, Explanation& explanation) {
  constexpr std::uint64_t kBytesPerUnitPair = 24;  // while their array grows
  const Groups<SymbolId, SymbolId> children = unit_graph(grammar);
  IndexVector<SymbolId, SymbolId> reached_from(grammar.symbol_count());
  for (const SymbolId top : grammar.symbols()) {
    std::vector<SymbolId> reached{reached_from[top] = top};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const SymbolId child : children[reached[i]]) {
        if (std::exchange(reached_from[child], top) == top) continue;
        reached.push_back(child);
        explanation.unit_pairs.emplace_back(top, child);
      }
    }
    memory_.resize((unit_pair_count_ += reached.size() - 1) * kBytesPerUnitPair);
    budget_.poll();
  }
}

std::uint64_t CnfSteps::bytes_to_show(bool all_at_once) const {
  constexpr std::uint64_t kBytesPerRemark = 320;  // on a rule or a pair
  std::uint64_t bytes = conversion_.source().size() * kBytesPerSymbolListed;
  for (std::size_t step = 0; step < explanations_.size(); ++step) {
    const Explanation& explanation = explanations_[step];
    const std::size_t remarks = explanation.added.size() + explanation.removed.size() + explanation.unit_pairs.size();
    const std::uint64_t part = conversion_.before(step + 1).size() * kBytesPerSymbolListed + remarks * kBytesPerRemark;
    bytes = all_at_once ? bytes + part : std::max(bytes, part);
  }
  return bytes;
}

void CnfSteps::show(const std::function<void(Document)>& print, bool parts_are_kept) const {
  budget_.require(bytes_to_show(parts_are_kept), kShowingSteps);
  Document opening{.title = "Conversion to Chomsky normal form"};
  opening.heading(opening.title);
  show_whole_grammar(conversion_.source(), "The grammar has", opening);
  print(std::move(opening));
  for (std::size_t step = 0; step < explanations_.size(); ++step) print(show_step(step));
  if (!explanations_.back().added.empty() || !explanations_.back().removed.empty()) return;
  Document result;
  show_whole_grammar(conversion_.result(), "The normal form has", result.heading("Result", 2));
  print(std::move(result));
}

RuleListing CnfSteps::show_changes(std::size_t step) const {
  const CnfStep& done = conversion_.steps()[step];
  const Grammar& before = conversion_.before(step);
  const Explanation& explanation = explanations_[step];
  RuleListing changes;
  changes.lines.reserve(explanation.removed.size() + explanation.added.size());
  const auto list = [&](const Grammar& grammar, RuleId id, Mark mark, Text reason) {
    changes.lines.push_back(
        {show_symbol(grammar, grammar.rule(id).head), {show_body(grammar, id)}, mark, std::move(reason)});
    budget_.poll();
  };
  for (const RuleId id : explanation.removed)
    list(before, id, Mark::removed, why_removed(done, before, explanation.productive, id));
  for (const RuleId id : explanation.added) list(done.result.grammar, id, Mark::added, why_added(done, before, id));
  return changes;
}

Document CnfSteps::show_step(std::size_t step) const {
  const Pass pass = conversion_.steps()[step].pass;
  const Grammar& before = conversion_.before(step);
  const Explanation& explanation = explanations_[step];
  Document document;
  document.heading(fmt::format("{}. {}: {}", step + 1, pass_name(pass), pass_title(pass)), 2);
  document.paragraph(explanation.purpose);
  if (pass == Pass::del) document.paragraph("Nullable: " + show_set(before, explanation.nullable));
  if (pass == Pass::clean) {
    document.paragraph("Deriving no word: " + show_set(before, explanation.unproductive) +
                       ". Unreachable: " + show_set(before, explanation.unreachable) + ".");
  }
  if (pass == Pass::unit) {
    std::vector<Text> pairs;
    pairs.reserve(explanation.unit_pairs.size());
    for (const auto& [top, bottom] : explanation.unit_pairs) {
      pairs.push_back("(" + show_symbol(before, top) + ", " + show_symbol(before, bottom) + ")");
    }
    document.paragraph("Unit pairs: " + set_of(pairs));
  }

  if (explanation.added.empty() && explanation.removed.empty()) {
    document.paragraph("No rule is added or removed.");
    return document;
  }
  document.add(show_changes(step));
  if (explanation.reweighted) {
    document.paragraph("The weights of other rules change too, so that each sentence keeps its total.");
  }
  show_whole_grammar(conversion_.before(step + 1), "This leaves", document);
  return document;
}

void CnfSteps::write_json(JsonWriter& json, TextSink& out) const {
  JsonRuleWriter(json.key("source").begin_object(), out, budget_).write_grammar_fields(conversion_.source(), {});
  json.end_object().key("steps").begin_array();
  for (std::size_t step = 0; step < explanations_.size(); ++step) write_step(step, json, out);
  json.end_array();
}

void CnfSteps::write_step(std::size_t step, JsonWriter& json, TextSink& out) const {
  const CnfStep& done = conversion_.steps()[step];
  const Grammar& before = conversion_.before(step);
  const Grammar& after = done.result.grammar;
  const Explanation& explanation = explanations_[step];
  const auto write_names = [&](std::string_view key, const std::vector<SymbolId>& symbols) {
    json.key(key).begin_array();
    for (const SymbolId symbol : symbols) json.value(before.name(symbol));
    json.end_array();
  };

  json.begin_object().field("pass", pass_name(done.pass)).field("title", pass_title(done.pass));
  json.field("purpose", explanation.purpose.plain()).field("inserted", done.inserted);
  if (done.pass == Pass::del) write_names("nullable", explanation.nullable);
  if (done.pass == Pass::clean) {
    write_names("unproductive", explanation.unproductive);
    write_names("unreachable", explanation.unreachable);
  }
  if (done.pass == Pass::unit) {
    json.key("unit_pairs").begin_array();
    for (const auto& [top, bottom] : explanation.unit_pairs) {
      json.begin_array().value(before.name(top)).value(before.name(bottom)).end_array();
      out.spill();
    }
    json.end_array();
  }
  JsonRuleWriter rules(json.key("removed").begin_array(), out, budget_);
  for (const RuleId id : explanation.removed) {
    rules.write_rule(before, id, "reason", why_removed(done, before, explanation.productive, id).plain());
  }
  json.end_array().key("added").begin_array();
  for (const RuleId id : explanation.added) rules.write_rule(after, id, "reason", why_added(done, before, id).plain());
  json.end_array();
  rules.write_grammar_fields(after, explanation.added);
  json.end_object();
}

}  // namespace cyk
