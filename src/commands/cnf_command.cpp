#include <utility>

#include "analysis/symbol_facts.h"
#include "commands/output/grammar_output.h"
#include "teaching/cnf_steps.h"
#include "transform/weights.h"

namespace cyk {
namespace {

std::vector<std::string> notes_on_conversion(const Grammar& source, const Grammar& cnf, const PassOrder& order) {
  std::vector<std::string> notes;
  if (cnf.rules_of(cnf.start()).empty()) notes.emplace_back("the language is empty");
  if (order.book_drops_empty_word && nullable_symbols(source)[source.start()]) {
    notes.push_back("the book's normal form drops the empty word; this one keeps it by " + cnf.name(cnf.start()) +
                    " -> ε");
  }
  if (source.traits().weighted) {
    notes.emplace_back("the weights keep each sentence's total probability, not that of its best tree");
  }
  return notes;
}

void print_cnf_steps(Context& context, const PassOrder& order) {
  const CnfConversion conversion(context.grammar(), context.budget(), order);
  const CnfSteps steps(conversion, context.budget());
  const std::vector<std::string> notes = notes_on_conversion(context.grammar(), conversion.result(), order);
  if (context.wants_json()) {
    context.reply().json([&](JsonWriter& json) {
      json.field("grammar", grammar_text(context, with_rounded_weights(conversion.result(), context.budget())))
          .field("notes", notes);
      steps.write_json(json, context.reply().out());
    });
    return;
  }
  const auto print = [&context, is_first = true](Document part) mutable {
    if (!std::exchange(is_first, false)) context.reply().separate();
    context.reply().show(std::move(part));
  };
  steps.show(print, is_paged(context.format()));
  if (notes.empty()) return;
  Document closing;
  for (const std::string& note : notes) closing.paragraph("Note: " + note + ".");
  context.reply().separate();
  context.reply().show(std::move(closing));
}

void run_cnf(Context& context) {
  const PassOrder order = parse_pass_order(context.arguments().text("order").value_or("default"));
  if (context.arguments().has("steps")) {
    print_cnf_steps(context, order);
    return;
  }
  const Grammar cnf = with_rounded_weights(to_cnf(context.grammar(), context.budget(), order), context.budget());
  print_grammar(context, cnf, "Chomsky normal form");
  for (std::string& note : notes_on_conversion(context.grammar(), cnf, order)) context.reply().note(std::move(note));
}

}  // namespace

Command cnf_command() {
  using enum Option::Kind;
  return {
      .name = "cnf",
      .topic = Topic::learning,
      .subject = Subject::grammar,
      .summary = "Convert a grammar to Chomsky normal form",
      .description =
          "The result loads again and has the same language, the empty word included. The passes are start, term, "
          "bin, del, unit and clean, by default in that order.",
      .options = {{"steps", flag, "", "Show what each pass adds and removes, and why"},
                  {"order", text, "ORDER", "sipser, hopcroft, or a list of passes such as del,unit,term,bin"},
                  target_format_option()},
      .formats = kDocumentFormats,
      .examples = {{"Convert", "cyk cnf -e 'S -> aSb | ab'"},
                   {"Work it as Sipser's book does", "cyk cnf -e 'S -> aSb | ε' --steps --order sipser"},
                   {"Typeset the solution", "cyk cnf exercise.txt --steps --format latex --output solution.tex"}},
      .run = run_cnf,
  };
}

}  // namespace cyk
