// What `parse` prints for a rejected sentence under a treebank grammar, since `eval` needs the words of every one.
#pragma once

#include <span>
#include <string_view>

#include "commands/output/verdict_report.h"

namespace cyk {

bool gives_flat_trees(const Context& context, const Grammar& grammar);

// With a note that says why. `tags` is empty or has one for each token.
void print_flat_tree(const Job& job, std::span<const std::string_view> tags, const Rejection& rejection);

}  // namespace cyk
