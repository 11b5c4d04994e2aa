// The `cyk` program: words in, and an exit status out.
#pragma once

#include <string>
#include <vector>

namespace cyk {

// It takes over the process's signals and standard streams.
int run_command_line(std::vector<std::string> words);

}  // namespace cyk
