// How `ambiguity` and `compare` read the bounds of their searches and tell what they found.
#pragma once

#include "commands/framework/context.h"
#include "questions/search/progress.h"

namespace cyk {

// An option that is a number of tokens. Throws if it is over the limit.
std::optional<std::size_t> length_option(const Arguments& arguments, std::string_view name);

// The fields `witness`, `witness_tokens`, `shortest`, `proof`, `checked_length`, `random_tests` and `notes`.
void write_finding(JsonWriter& json, const questions::Finding& finding);

// As it would be typed, or ε.
Text show_witness(const questions::Witness& witness);
// What is known about shorter witnesses, as a sentence.
std::string describe_shortness(const questions::Finding& finding);
// " up to length 12", or nothing if no length was checked.
std::string describe_checked_lengths(const questions::Finding& finding);
// The same, and the random tests beyond.
std::string describe_scope(const questions::Finding& finding);

}  // namespace cyk
