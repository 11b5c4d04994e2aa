#include <fmt/format.h>

#include "commands/output/verdict_report.h"
#include "report/brackets.h"
#include "teaching/pumping.h"

namespace cyk {
namespace {

constexpr std::uint64_t kDefaultCopies = 3;
constexpr std::uint64_t kMostCopies = 1000;

void write_pair(const Grammar& grammar, const Tree& tree, const TreeView& view, const RepeatedPair& pair,
                JsonWriter& json) {
  const auto write_occurrence = [&](std::string_view key, const RepeatedPair::Occurrence& occurrence) {
    // Its number among the inner nodes that the tree shows, in preorder.
    std::size_t node = 0;
    for (std::size_t i = 0; i < occurrence.node; ++i)
      node += i == 0 || view.shown[grammar.rule(tree.rules[i]).head] ? 1 : 0;
    json.key(key).begin_object().field("node", node);
    json.field("start", occurrence.start).field("end", occurrence.end).end_object();
  };
  json.key("pair").begin_object().field("symbol", view.labels[pair.symbol]);
  write_occurrence("upper", pair.upper);
  write_occurrence("lower", pair.lower);
  json.end_object();
}

void write_pumping(const Grammar& grammar, const Job& job, const Tree& tree, const std::optional<Pumping>& pumping,
                   JsonWriter& json) {
  const TreeView view = pumping ? pumping_view(grammar, pumping->pair) : TreeView(grammar);
  if (pumping) {
    for (std::size_t i = 0; i < pumping->parts.size(); ++i) json.field(kPumpingPartNames[i], pumping->parts[i]);
    write_pair(grammar, tree, view, pumping->pair, json);
    json.key("pumped").begin_array();
    for (const PumpedWord& word : pumping->words) {
      json.begin_object().field("tokens", word.tokens).field("accepted", word.accepted).end_object();
    }
    json.end_array();
  }
  write_tree_json(tree, job.input, view, json.key("tree"), job.reply.out());
}

void pump_input(const Context& context, const PumpingConstant& constant, std::size_t copies, const Job& job) {
  const Parse parse = context.parser().parse(job.input, job.budget);
  const std::optional<Rejection> rejection = judge(context.parser(), job, parse.verdict);
  const Tree tree = rejection ? Tree() : *parse.trees->next();
  std::optional<Pumping> pumping;
  if (const std::optional<RepeatedPair> pair = find_repeated_pair(context.grammar(), tree)) {
    pumping = pump(context.parser(), job.input, *pair, copies, job.budget);
  } else {
    job.reply.set_status(Status::no);
  }

  if (context.wants_json()) {
    job.reply.json([&](JsonWriter& json) {
      write_verdict(json, rejection);
      json.key("constant").literal(constant.digits().value_or("null"));
      json.field("constant_power", fmt::format("{}^{}", constant.base, constant.exponent));
      if (!rejection) write_pumping(context.grammar(), job, tree, pumping, json);
    });
  } else if (rejection) {
    job.reply.report(diagnostic_of(*rejection));
  } else {
    job.reply.show(pumping ? show_pumping(context.grammar(), job.input, tree, *pumping, constant)
                           : show_no_pumping(context.grammar(), job.input, tree, constant));
    if (context.is_batch()) job.reply.separate();
  }
}

void run_pump(Context& context) {
  const std::uint64_t copies = context.arguments().integer("copies").value_or(kDefaultCopies);
  if (copies > kMostCopies) throw Error(Fault::usage, fmt::format("--copies takes at most {}", kMostCopies));
  const PumpingConstant constant = pumping_constant(context.grammar());
  context.for_each_input([&](const Job& job) { pump_input(context, constant, static_cast<std::size_t>(copies), job); },
                         Schedule::in_turn);
}

}  // namespace

Command pump_command() {
  return {
      .name = "pump",
      .topic = Topic::learning,
      .summary = "Split an input into u v x y z, as in the pumping lemma",
      .description =
          "It finds the lowest nonterminal that repeats on a path of the input's first tree, with v or y not empty, "
          "and checks each pumped word. If there is none, it gives the pumping constant and exits with 1.",
      .options = {{"copies", Option::Kind::integer, "N", "Pump from 0 to N times; 3 by default"}},
      .formats = kPictureFormats,
      .examples = {{"Pump a word", "cyk pump -e 'S -> aSb | ab' aaabbb"}},
      .run = run_pump,
  };
}

}  // namespace cyk
