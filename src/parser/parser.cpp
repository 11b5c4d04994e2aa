#include "parser/parser.h"

#include "base/error.h"
#include "forest/ordered_trees.h"
#include "parser/planner.h"
#include "parser/precedence.h"
#include "parser/weighted_parser.h"

namespace cyk {

Parser::Parser(Grammar grammar, Engine engine) : grammar_(std::move(grammar)), engine_(engine) {}

const Alphabet& Parser::alphabet() const {
  return alphabet_.get([&] { return Alphabet(grammar_); });
}

const BinaryForm& Parser::form() const {
  return form_.get([&] { return BinaryForm(grammar_); });
}

const Planner& Parser::planner() const {
  return planner_.get([&] { return Planner(form(), alphabet(), engine_); });
}

const PrecedenceParser& Parser::precedence(Budget& budget) const {
  return precedence_.get([&] { return PrecedenceParser(alphabet(), budget); });
}

// Precedence only drops trees, so what its parser accepts is a sentence, however ambiguous the rules are without it.
Verdict Parser::check(const Input& input, Budget& budget) const {
  if (grammar_.traits().format != Format::yacc) return planner().check(input, budget);
  return planner().check(input, budget, [&] {
    try {
      const PrecedenceParser& parser = precedence(budget);
      if (!parser.is_declared() || !parser.parse(input, budget)) return false;
    } catch (const Error& error) {
      if (error.fault() != Fault::limit) throw;
      budget.poll();
      return false;
    }
    budget.log("the LALR(1) automaton accepts the input, which has proved costly without precedence");
    return true;
  });
}

std::unique_ptr<Chart> Parser::chart(const Input& input, Budget& budget) const {
  return planner().chart(input, budget);
}

std::unique_ptr<TableChart> Parser::table(const Input& input, Budget& budget) const {
  return planner().table(input, budget);
}

Counted Parser::count(const Input& input, Budget& budget) const { return planner().count(input, budget); }

Parse Parser::parse(const Input& input, Budget& budget) const {
  if (grammar_.traits().weighted) return weighted(budget).parse(input, budget);
  if (grammar_.traits().format != Format::yacc) return parse_in_order(input, budget);
  return parse_by_precedence(precedence(budget), input, budget,
                             [this, &input, &budget] { return parse_in_order(input, budget); });
}

Parse Parser::parse_in_order(const Input& input, Budget& budget) const {
  Parse parse{.chart = chart(input, budget)};
  parse.verdict = parse.chart->verdict();
  if (parse.verdict.accepted) parse.trees = std::make_unique<OrderedTrees>(*parse.chart, budget);
  return parse;
}

}  // namespace cyk
