// cyk exercise: a CYK exercise, with or without its worked solution.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "base/text.h"
#include "commands/framework/context.h"
#include "teaching/exercise.h"
#include "teaching/show.h"
#include "teaching/show_table.h"

namespace cyk {
namespace {

constexpr const char* kRoomToWrite = "         ";

std::size_t bounded_option(const Arguments& arguments, std::string_view name, std::size_t usual, std::size_t least,
                           std::size_t most) {
  const std::uint64_t value = arguments.integer(name).value_or(usual);
  if (value < least || value > most) throw Error(Fault::usage, fmt::format("--{} takes {} to {}", name, least, most));
  return static_cast<std::size_t>(value);
}

ExerciseOptions exercise_options(const Arguments& arguments) {
  constexpr unsigned kFreshSeeds = 100000;
  ExerciseOptions options;
  options.seed = arguments.has("seed") ? *arguments.integer("seed") : std::random_device()() % kFreshSeeds;
  options.length = bounded_option(arguments, "length", options.length, kShortestExercise, kLongestExercise);
  options.nonterminals =
      bounded_option(arguments, "nonterminals", options.nonterminals, kFewestExerciseSymbols, kMostExerciseSymbols);
  if (const auto verdict = arguments.text("verdict")) options.accepted = *verdict == "accepted";
  return options;
}

std::string how_to_get_marked(const Exercise& exercise) {
  const std::string rules = write_grammar(exercise.grammar, Format::textbook);
  return fmt::format("to have your table marked, type it into a file and run\n  cyk table -e '{}' {} --check FILE",
                     fmt::join(split_lines(rules), "; "), exercise.word);
}

void run_exercise(Context& context) {
  if (!context.operands().empty()) {
    throw Error(Fault::usage,
                fmt::format("exercise makes its own grammar, and takes no {}", quote(context.operands().front())));
  }
  const ExerciseOptions options = exercise_options(context.arguments());
  const Exercise exercise = make_exercise(options, context.budget());
  if (context.wants_json()) {
    context.reply().json([&](JsonWriter& json) {
      json.field("seed", options.seed)
          .field("grammar", write_grammar(exercise.grammar, Format::textbook))
          .field("input", exercise.word);
    });
    return;
  }
  const Parser parser(exercise.grammar);
  const Input input(parser.alphabet(), exercise.word);
  const Layout layout = layout_named(context.arguments().text("layout").value_or("pyramid"));
  Triangle blank = empty_triangle(input, layout);
  for_each_cell(input.size(), [&](CellSpan span) { blank.rows[span.length() - 1][span.start] = Text(kRoomToWrite); });
  Document sheet{.title = "CYK exercise"};
  sheet.heading(fmt::format("Exercise {}", options.seed))
      .paragraph("Fill in the CYK table, and decide whether this grammar derives " + terminal(exercise.word) + ":")
      .add(show_grammar(parser.grammar()))
      .add(std::move(blank));
  const bool is_solved = context.arguments().has("solution");
  if (is_solved) {
    sheet.add(Heading{.text = fmt::format("Solution to exercise {}", options.seed), .starts_page = true})
        .append(TableReport(CykTable(parser, input, context.budget()), layout).worked());
  }
  context.reply().show(std::move(sheet));
  if (context.on_terminal() && !is_solved) context.reply().note(how_to_get_marked(exercise));
}

}  // namespace

Command exercise_command() {
  using enum Option::Kind;
  return {
      .name = "exercise",
      .topic = Topic::learning,
      .subject = Subject::files,
      .summary = "Make up a CYK exercise",
      .description =
          "The grammar is in CNF. The word's table has an empty cell, a cell with several symbols, a cell that needs "
          "more than its first split, and one where the order of the product matters. The title gives the seed.",
      .options = {{"seed", integer, "N", "Make exercise number N, instead of a fresh one"},
                  {"length", integer, "N", "The word's length, from 3 to 12; by default 5"},
                  {"nonterminals", integer, "N", "From 3 to 8; by default 4"},
                  {"verdict", text, "VERDICT", "What the answer is to be", {"accepted", "rejected"}},
                  {"layout", text, "LAYOUT", "How the table is drawn", {kLayoutNames.begin(), kLayoutNames.end()}},
                  {"solution", flag, "", "Add the worked solution"}},
      .formats = kDocumentFormats,
      .examples = {{"Get a fresh exercise", "cyk exercise"},
                   {"Print a sheet with its solution", "cyk exercise --seed 7 --solution --format latex"}},
      .run = run_exercise,
  };
}

}  // namespace cyk
