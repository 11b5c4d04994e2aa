#include "commands/output/verdict_report.h"

namespace cyk {

std::optional<Rejection> judge(const Parser& parser, const Job& job, const Verdict& verdict) {
  if (verdict.accepted) return std::nullopt;
  job.reply.set_status(Status::no);
  return explain_rejection(parser, job.input, verdict, job.budget);
}

void write_verdict(JsonWriter& json, const std::optional<Rejection>& rejection) {
  json.field("accepted", !rejection);
  if (!rejection) return;
  json.key("error").begin_object();
  json.field("offset", rejection->offset).field("token", rejection->token);
  json.field("line", rejection->place.line).field("column", rejection->place.column);
  json.field("found", rejection->found).field("expected", rejection->expected);
  json.field("end_expected", rejection->end_expected).field("message", rejection->message);
  json.end_object();
}

Diagnostic diagnostic_of(const Rejection& rejection) {
  return {Severity::error, "rejected: " + rejection.message, rejection.place};
}

}  // namespace cyk
