#include "commands/verdict_report.h"

namespace cyk {
namespace {

void run_check(Context& context) {
  const bool colour = context.on_terminal() && context.host().colour;
  context.for_each_input([&](const Job& job) {
    const std::optional<Rejection> rejection =
        judge(context.parser(), job, context.parser().check(job.input, job.budget));
    if (context.wants_json()) {
      job.reply.json([&](JsonWriter& json) { write_verdict(json, rejection); });
    } else if (rejection) {
      job.reply.out().text() += describe(diagnostic_of(*rejection), colour);
    } else {
      job.reply.line("accepted");
    }
  });
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Say whether an input is in the language, and if not, where it goes wrong",
      .description =
          "A rejection points at the first token that no sentence could have in that place, and says what could have "
          "come there.",
      .examples = {{"Try two words", "cyk check -e 'S -> aSb | ε' aabb aab"},
                   {"Check a file against a grammar from a standard", "cyk check json.abnf --file data.json"}},
      .run = run_check,
  };
}

}  // namespace cyk
