// A grammar's short words and their total weights, by iterating its equations. It shares no code with the product.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "grammar/grammar.h"

namespace cyk::test {

// Over the terminals a and b.
std::set<std::string> words_up_to(const Grammar& grammar, std::size_t max_length);
// None if the iteration does not settle soon.
std::optional<std::map<std::string, double>> weights_up_to(const Grammar& grammar, std::size_t max_length);

}  // namespace cyk::test
