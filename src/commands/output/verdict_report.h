// How every command with inputs tells of a rejection.
#pragma once

#include "commands/framework/context.h"
#include "parser/rejection.h"

namespace cyk {

// None if the input is accepted. A rejection sets the exit status.
std::optional<Rejection> judge(const Parser& parser, const Job& job, const Verdict& verdict);

// The fields `accepted` and, on rejection, `error`.
void write_verdict(JsonWriter& json, const std::optional<Rejection>& rejection);

Diagnostic diagnostic_of(const Rejection& rejection);

}  // namespace cyk
