// The list of commands, and the options that they share.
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

std::vector<Option> common_options(const Command& command) {
  using enum Option::Kind;
  std::vector<Option> options;
  const auto add = [&](std::initializer_list<Option> more) { options.insert(options.end(), more); };
  if (command.subject == Subject::grammar_and_inputs) {
    add({{"file", file, "FILE", "Read the whole file as one input", {}, true},
         {"lines", file, "FILE", "Read an input from each line of the file", {}, true}});
  }
  if (command.subject != Subject::files) {
    add({{"expression",
          text,
          "TEXT",
          "The grammar itself, in place of a file",
          {},
          command.subject == Subject::grammar_and_files},
         {"from",
          text,
          "FORMAT",
          "The grammar's format, if its extension does not say",
          {"textbook", "nltk", "bitpar", "abnf", "ebnf", "iso-ebnf", "gbnf", "yacc", "jflap"}},
         {"grammar-encoding", text, "NAME", "The encoding of the grammar's files, if it is not that of the inputs"},
         {"start", text, "NAME", "The start symbol"},
         {"with", file, "FILE", "Take the rules that the grammar leaves undefined from this one", {}, true},
         {"tokens", text, "UNIT", "Cut inputs into these, whatever the format does", {"words", "characters"}},
         {"bytes", flag, "", "Read inputs as octets, for a grammar over code points"},
         {"engine", text, "NAME", "The algorithm; the answers are the same", {"auto", "textbook", "cyk", "earley"}}});
  }
  add({{"encoding", text, "NAME", "The encoding of the files and of standard input, if it is not UTF-8"},
       {"json", flag, "", "Print JSON, a line for each result"}});
  if (!command.formats.empty()) add({{"format", text, "FORMAT", "How to show the result", command.formats}});
  add({{"output", file, "FILE", "Write the result to this file, which is replaced only once it is complete"},
       {"threads", integer, "N", "Use at most this many threads (default: all cores)"},
       {"max-memory", size, "SIZE", "Refuse work that needs more, such as 512M or 8G (default: 3/4 of the memory)"},
       {"timeout", number, "SECONDS", "Give up on an input, or on a command without inputs, after this long"},
       {"verbose", flag, "", "Say which engine ran, and why"}});
  return options;
}

std::vector<Option> all_options(const Command& command) {
  std::vector<Option> options = common_options(command);
  options.insert(options.begin(), command.options.begin(), command.options.end());
  return options;
}

std::string_view version() { return CYK_VERSION; }

}  // namespace cyk
