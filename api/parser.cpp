#include "bridge.h"
#include "commands/framework/loading.h"
#include "parser/rejection.h"
#include "parser/weighted_parser.h"
#include "spread.h"
#include "teaching/cyk_table.h"

namespace cyk::v1 {
namespace {

// Calls `answer(parser, input, budget)` in the core's terms.
template <class Answer>
auto ask(const Parser::Data& data, const Input& input, const Limits& limits, Answer answer) {
  return guarded([&] {
    Budget budget(limits);
    budget.poll();
    cyk::Input tokens = data.cut(input);
    tokens.charge_to(budget);
    return answer(*data.parser, tokens, budget);
  });
}

template <class Answer>
auto ask(const Parser::Data& data, const Input& input, Answer answer) {
  return ask(data, input, data.limits, answer);
}

std::optional<Tree> first_tree(const Parser::Data& data, const Input& input, const Limits& limits) {
  return ask(data, input, limits, [&](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    const Parse parse = parser.parse(tokens, budget);
    const std::optional<cyk::Tree> tree = parse.trees ? parse.trees->next() : std::nullopt;
    return tree ? std::optional(publish(*tree, tokens, data.view)) : std::nullopt;
  });
}

Verdict explain(const cyk::Parser& parser, const cyk::Input& input, const cyk::Verdict& verdict, Budget& budget) {
  if (verdict.accepted) return {true};
  cyk::Rejection why = explain_rejection(parser, input, verdict, budget);
  return {false, Rejection{why.offset, why.token, why.place.line, why.place.column, std::move(why.expected),
                           std::move(why.message)}};
}

}  // namespace

cyk::Input Parser::Data::cut(const Input& input) const {
  if (const auto* const text = std::get_if<std::string>(&input)) return {parser->alphabet(), *text};
  return {parser->alphabet(), std::get<std::vector<std::string>>(input)};
}

// Each member refers to those before it.
struct Trees::Data {
  Data(const Parser& owner, Input text)
      : parser(owner), given(std::move(text)), budget(parser.data().limits), input(parser.data().cut(given)) {
    input.charge_to(budget);
    parse = parser.data().parser->parse(input, budget);
    verdict = explain(*parser.data().parser, input, parse.verdict, budget);
  }

  Parser parser;
  Input given;
  Budget budget;
  cyk::Input input;
  Parse parse;
  Verdict verdict;
};

const Verdict& Trees::verdict() const { return data_->verdict; }

std::optional<Tree> Trees::next() {
  return guarded([&]() -> std::optional<Tree> {
    data_->budget.restart_clock();
    // An exception may leave the sequence half way to its next tree, so it ends there.
    std::unique_ptr<TreeSequence> trees = std::move(data_->parse.trees);
    const std::optional<cyk::Tree> tree = trees ? trees->next() : std::nullopt;
    if (!tree) return std::nullopt;
    data_->parse.trees = std::move(trees);
    return publish(*tree, data_->input, data_->parser.data().view);
  });
}

bool Trees::is_infinite() {
  data_->budget.restart_clock();
  return data_->parse.trees && guarded([&] { return data_->parse.trees->is_infinite(); });
}

Parser::Parser(Grammar grammar, ParserOptions options) {
  data_ = guarded([&] {
    std::shared_ptr<const cyk::Parser> parser = grammar.data().parser;
    if (const Engine engine = engine_named(options.engine); engine != parser->engine()) {
      parser = std::make_shared<const cyk::Parser>(parser->grammar(), engine);
    }
    const Limits limits{options.max_memory, options.timeout, options.threads, core_watcher(options.watcher)};
    TreeView view(parser->grammar());
    if (!options.keep.empty()) view.keep_only(parser->grammar(), options.keep);
    return std::make_shared<const Data>(Data{std::move(grammar), std::move(options), parser, limits, std::move(view)});
  });
}

const Grammar& Parser::grammar() const { return data_->grammar; }

const ParserOptions& Parser::options() const { return data_->options; }

Verdict Parser::check(const Input& input) const {
  return ask(*data_, input, [](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    return explain(parser, tokens, parser.check(tokens, budget), budget);
  });
}

std::optional<Tree> Parser::parse(const Input& input) const { return first_tree(*data_, input, data_->limits); }

std::vector<std::optional<Tree>> Parser::parse_many(std::span<const Input> inputs) const {
  std::vector<std::optional<Tree>> trees(inputs.size());
  spread(inputs.size(), data_->limits,
         [&](std::size_t i, const Limits& limits) { trees[i] = first_tree(*data_, inputs[i], limits); });
  return trees;
}

Trees Parser::trees(Input input) const {
  return Trees(guarded([&] { return std::make_shared<Trees::Data>(*this, std::move(input)); }));
}

std::string Parser::count(const Input& input) const {
  return ask(*data_, input, [](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    return parser.count(tokens, budget).count.to_string();
  });
}

std::vector<std::vector<std::vector<std::string>>> Parser::table(const Input& input) const {
  return ask(*data_, input, [](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    const CykTable table(parser, tokens, budget);
    budget.require(std::uint64_t{tokens.size()} * tokens.size() * sizeof(std::string), "the table's names");
    std::vector<std::vector<std::vector<std::string>>> rows(tokens.size());
    for_each_cell(tokens.size(), [&](CellSpan span) {
      budget.poll();
      std::vector<std::string>& names = rows[span.length() - 1].emplace_back();
      for (const SymbolId symbol : table.cell(span)) names.push_back(parser.grammar().name(symbol));
    });
    return rows;
  });
}

std::optional<double> Parser::score(const Input& input) const {
  return ask(*data_, input, [](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    const Score score = parser.weighted(budget).score(tokens, budget);
    return score.verdict.accepted ? std::optional(score.log_prob) : std::nullopt;
  });
}

std::vector<Posterior> Parser::posteriors(const Input& input) const {
  return ask(*data_, input, [](const cyk::Parser& parser, const cyk::Input& tokens, Budget& budget) {
    std::vector<Posterior> posteriors;
    for (const SpanPosterior& span : parser.weighted(budget).score_with_spans(tokens, 0, budget).spans) {
      posteriors.push_back({std::string(span.label), span.start, span.end, span.posterior});
    }
    return posteriors;
  });
}

}  // namespace cyk::v1
