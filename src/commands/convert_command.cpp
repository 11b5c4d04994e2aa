#include "commands/output/grammar_output.h"
#include "commands/output/verdict_report.h"
#include "teaching/pushdown.h"
#include "transform/forms.h"
#include "transform/weights.h"

namespace cyk {
namespace {

Grammar in_form(std::string_view form, const Grammar& grammar, Budget& budget) {
  if (form == "clean") return to_clean_form(grammar, budget);
  if (form == "no-left-recursion") return with_rounded_weights(without_left_recursion(grammar, budget), budget);
  if (form == "left-factored") return with_rounded_weights(left_factored(grammar, budget), budget);
  if (form == "gnf" || form == "pda") return with_rounded_weights(to_gnf(grammar, budget), budget);
  return grammar;
}

void trace_input(const Context& context, const Parser& parser, const Job& job) {
  const Parse parse = parser.parse(job.input, job.budget);
  const std::optional<Rejection> rejection = judge(parser, job, parse.verdict);
  const Grammar& gnf = parser.grammar();
  const auto run = rejection ? std::vector<Configuration>() : accepting_run(gnf, *parse.trees->next(), job.budget);
  if (context.wants_json()) {
    job.reply.json([&](JsonWriter& json) {
      write_verdict(json.field("grammar", grammar_text(context, gnf)), rejection);
      write_automaton(gnf, json.key("automaton"));
      write_run(gnf, run, json.key("run"));
    });
  } else if (rejection) {
    job.reply.report(diagnostic_of(*rejection));
  } else {
    job.reply.separate();
    job.reply.show(show_run(gnf, job.input, run));
  }
}

void print_automaton(Context& context, Grammar gnf) {
  if (!context.wants_json()) {
    constexpr std::uint64_t kBytesPerSymbolShown = 400;
    context.budget().require(gnf.size() * kBytesPerSymbolShown, "showing the automaton");
    context.reply().show(show_automaton(gnf));
  } else if (!context.has_inputs()) {
    context.reply().json([&](JsonWriter& json) {
      write_automaton(gnf, json.field("grammar", grammar_text(context, gnf)).key("automaton"));
    });
  }
  if (!context.has_inputs()) return;
  context.reply().out().flush();
  const Parser parser(std::move(gnf), context.parser().engine());
  context.for_each_input(
      parser.alphabet(), [&](const Job& job) { trace_input(context, parser, job); }, Schedule::in_turn);
}

void run_convert(Context& context) {
  const std::string form = context.arguments().text("form").value_or("");
  if (context.has_inputs() && form != "pda") {
    throw Error(Fault::usage, "convert takes inputs only with --form pda, to trace the automaton's run on them");
  }
  const bool normalizes = context.arguments().has("normalize");
  Grammar result = normalizes ? in_form(form, normalize(context.grammar()), context.budget())
                              : in_form(form, context.grammar(), context.budget());
  if (!form.empty() && result.rules_of(result.start()).empty()) context.reply().note("the language is empty");
  if (form == "pda") {
    print_automaton(context, std::move(result));
    return;
  }
  // Useless rules take their share of the weight with them.
  if (normalizes && !is_normalized(result)) result = normalize(result);
  print_grammar(context, result, "Grammar");
}

}  // namespace

Command convert_command() {
  using enum Option::Kind;
  return {
      .name = "convert",
      .topic = Topic::learning,
      .summary = "Rewrite a grammar in another form or format, or as a pushdown automaton",
      .description =
          "Every form has the same language, the empty word included, and keeps each sentence's total weight. With "
          "--form pda, each input gets a trace of an accepting run.",
      .options = {{"form",
                   text,
                   "FORM",
                   "The form of the result; by default the rules stay as they are",
                   {"clean", "no-left-recursion", "left-factored", "gnf", "pda"}},
                  target_format_option(),
                  {"normalize", flag, "", "Divide each weight by its head's total; without weights, give equal ones"}},
      .formats = kDocumentFormats,
      .examples = {{"Remove left recursion", "cyk convert -e 'E -> E+n | n' --form no-left-recursion"},
                   {"Run the automaton on an input", "cyk convert -e 'S -> aSb | ab' --form pda aabb"},
                   {"Write a grammar for JFLAP", "cyk convert exercise.txt --output exercise.jff"}},
      .run = run_convert,
  };
}

}  // namespace cyk
