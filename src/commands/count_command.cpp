#include "commands/output/verdict_report.h"

namespace cyk {
namespace {

void run_count(Context& context) {
  context.for_each_input([&](const Job& job) {
    const auto [verdict, count] = context.parser().count(job.input, job.budget);
    const std::optional<Rejection> rejection = judge(context.parser(), job, verdict);
    if (context.wants_json()) {
      job.reply.json([&](JsonWriter& json) { write_verdict(json.field("count", count.to_string()), rejection); });
      return;
    }
    job.reply.line(count.to_string());
    if (rejection) job.reply.report(diagnostic_of(*rejection));
  });
}

}  // namespace

Command count_command() {
  return {
      .name = "count",
      .summary = "Count the trees of an input, exactly",
      .description =
          "The trees are those of the grammar as written. The count is \"infinite\" only if some tree of this input "
          "can go round a cycle of unit or empty rules.",
      .examples = {{"Count the ways to group a sum", "cyk count -e 'E -> E+E | n' n+n+n+n"},
                   {"Count for each sentence of a file", "cyk count english.cfg --lines sentences.txt"}},
      .run = run_count,
  };
}

}  // namespace cyk
