// The list of commands, which the build makes from the names of the files here.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/nearest_name.h"
#include "base/text.h"
#include "commands/framework/command.h"

namespace cyk {

#define CYK_COMMAND(define) Command define();
#include "command_list.inc"
#undef CYK_COMMAND

std::span<const Command> all_commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> list;
#define CYK_COMMAND(define) list.push_back(define());
#include "command_list.inc"  // NOLINT(readability-duplicate-include)
#undef CYK_COMMAND
    std::ranges::stable_sort(list, {}, &Command::topic);
    return list;
  }();
  return commands;
}

const Command& command_named(std::string_view name) {
  NearestName nearest(name);
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    nearest.consider(command.name);
  }
  throw Error(Fault::usage, fmt::format("there is no command {}{}", quote(name),
                                        nearest.name() ? nearest.suggestion() : "; `cyk --help` lists them"));
}

std::string_view version() { return CYK_VERSION; }

}  // namespace cyk
