#include "transform/rewriter.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "input/treebank_marks.h"

namespace cyk {
namespace {

constexpr std::string_view kConverting = "converting the grammar";
// With its entries in the indexes, and the slack of growing arrays.
constexpr std::uint64_t kBytesPerRule = 96;
constexpr std::uint64_t kBytesPerBodySymbol = 12;
// Without them: the rule, its origin, and its place among the rules of its head.
constexpr double kBytesPerReservedRule = 40;
constexpr std::size_t kWorkBetweenChecks = 4096;
// Rules and their symbols are counted in 32 bits.
constexpr double kMaxConvertedSize = 0x1p31;

// What a longer name can be made of: <noun phrase> gives noun_phrase.
std::string bare_name(const Grammar& grammar, SymbolId symbol) {
  std::string name = grammar.name(symbol);
  if (name.size() > 2 && name.starts_with('<') && name.ends_with('>')) name = name.substr(1, name.size() - 2);
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::uint64_t saturated(double bytes) { return static_cast<std::uint64_t>(std::min(bytes, 1e18)); }

void require_countable(double size) {
  if (size <= kMaxConvertedSize) return;
  throw Error(Fault::limit, "the converted grammar would have more than two billion symbols in its rules");
}

}  // namespace

std::uint64_t bytes_of(const Grammar& grammar) {
  return grammar.rule_count() * kBytesPerRule + (grammar.size() - grammar.rule_count()) * kBytesPerBodySymbol +
         grammar.symbol_count() * std::uint64_t{2} * sizeof(Symbol);
}

Rewritten compose(const Rewritten& first, Rewritten second) {
  for (RuleId& origin : second.origins) {
    if (origin.valid()) origin = first.origins[origin];
  }
  return second;
}

Rewritten unchanged(const Grammar& grammar, Budget& budget) {
  Rewriter out(grammar, budget);
  for (const RuleId id : grammar.rules()) out.keep(id);
  return std::move(out).finish();
}

std::vector<SymbolId> heads_in_order(const Grammar& grammar) {
  std::vector<SymbolId> heads;
  for (const RuleId id : grammar.rules()) {
    if (const SymbolId head = grammar.rule(id).head; grammar.rules_of(head).front() == id) heads.push_back(head);
  }
  return heads;
}

std::vector<SymbolId> heads_among(const Grammar& grammar, const SymbolSet& symbols) {
  std::vector<SymbolId> heads = heads_in_order(grammar);
  std::erase_if(heads, [&](SymbolId head) { return !symbols[head]; });
  return heads;
}

Rewriter::Rewriter(const Grammar& source, Budget& budget)
    : source_(source),
      budget_(budget),
      memory_(budget, bytes_of(source), kConverting),
      builder_(GrammarBuilder::with_symbols_of(source)) {
  for (const SymbolId id : source.symbols()) {
    if (source.symbol(id).hidden) builder_.copy_symbol({source.name(id)});
  }
  std::erase_if(builder_.traits().directives,
                [](std::string_view line) { return line.starts_with(kAnnotationDirective); });
  builder_.reserve({.rules = source.rule_count(), .body_symbols = source.size() - source.rule_count()});
}

bool Rewriter::is_taken(std::string_view name) const {
  return so_far().find_nonterminal(name).valid() || so_far().find_terminal(name).valid();
}

SymbolId Rewriter::add_symbol(const std::string& wish) {
  return is_taken(wish) ? add_numbered_symbol(wish, 1) : builder_.nonterminal(wish);
}

SymbolId Rewriter::add_numbered_symbol(const std::string& stem, std::size_t first) {
  std::size_t& number = next_number_.try_emplace(stem, first).first->second;
  while (true) {
    const std::string name = stem + std::to_string(number++);
    if (!is_taken(name)) return builder_.nonterminal(name);
  }
}

SymbolId Rewriter::add_primed_symbol(SymbolId original) {
  const std::string name = bare_name(so_far(), original);
  if (source_.traits().format != Format::textbook) return add_numbered_symbol(name + "-", 1);
  for (const std::string& primed : {name + "'", name + "''"}) {
    if (!is_taken(primed)) return builder_.nonterminal(primed);
  }
  return add_numbered_symbol(name, 1);
}

SymbolId Rewriter::add_joined_symbol(SymbolId first, SymbolId second) {
  const char* const joint = source_.traits().format == Format::textbook ? "_" : "-";
  return add_symbol(bare_name(so_far(), first) + joint + bare_name(so_far(), second));
}

void Rewriter::add(SymbolId head, std::span<const SymbolId> body, double weight, RuleId origin) {
  builder_.append_distinct_rule(head, body, weight);
  origins_.push_back(origin);
  count_work(1 + body.size());
}

void Rewriter::merge(SymbolId head, std::span<const SymbolId> body, double weight, RuleId origin) {
  if (builder_.add_rule(head, body, weight).value == origins_.size()) origins_.push_back(origin);
  count_work(1 + body.size());
}

void Rewriter::count_work(std::size_t work) {
  work_since_check_ += work;
  if (work_since_check_ < kWorkBetweenChecks) return;
  work_since_check_ = 0;
  budget_.poll();
  if (!reserved_) memory_.resize(bytes_of(source_) + bytes_of(so_far()));
  require_countable(static_cast<double>(so_far().size()));
}

void Rewriter::keep(RuleId rule) {
  const Rule kept = source_.rule(rule);
  add(kept.head, kept.body, kept.weight, rule);
}

void Rewriter::expect_rules(double count) const { budget_.require(saturated(count * kBytesPerRule), kConverting); }

void Rewriter::expect_reserved_rules(double count) const {
  budget_.require(saturated(count * kBytesPerReservedRule), kConverting);
}

void Rewriter::reserve(double rules, double body_symbols) {
  memory_.resize(bytes_of(source_) + saturated(rules * kBytesPerReservedRule + body_symbols * sizeof(SymbolId)));
  require_countable(rules + body_symbols);
  builder_.reserve({.rules = static_cast<std::size_t>(rules), .body_symbols = static_cast<std::size_t>(body_symbols)});
  origins_.reserve(static_cast<std::size_t>(rules));
  reserved_ = true;
}

Rewritten Rewriter::finish() && {
  for (const RuleId id : so_far().rules()) {
    if (const Rule rule = so_far().rule(id); !std::isfinite(rule.weight)) {
      throw Error(Fault::grammar, "a weight of " + quote(so_far().name(rule.head)) +
                                      " would be too large for a floating-point number; see `cyk convert --normalize`");
    }
  }
  return {std::move(builder_).build(), std::move(origins_)};
}

}  // namespace cyk
