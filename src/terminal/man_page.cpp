#include <fmt/format.h>

#include <array>
#include <set>

#include "base/text.h"
#include "terminal/help.h"

namespace cyk {
namespace {

// One line of text, in which roff sees no request.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char32_t code_point : to_code_points(text)) {
    if (code_point >= 0x80) {
      line += fmt::format("\\[u{:04X}]", static_cast<unsigned>(code_point));
    } else if (const std::size_t special = std::u32string_view(U"\\-'`").find(code_point); special < 4) {
      line += std::array{"\\e", "\\-", "\\(aq", "\\(ga"}.at(special);
    } else {
      line += static_cast<char>(code_point);
    }
  }
  return line + '\n';
}

std::string roff_option(const Option& option) {
  return ".TP\n.B " + roff_line(fmt::format("{}--{} {}", short_prefix(option), option.name, option.value_name)) +
         roff_line(option_help(option) + ".");
}

}  // namespace

std::string man_page() {
  std::string page = fmt::format(R"(.TH CYK 1 "" "cyk {}"
.SH NAME
cyk \- parse with any context-free grammar, and explain the work
.SH SYNOPSIS
.B cyk
.I COMMAND GRAMMAR
.RI [ INPUT ...]
.RI [ options ]
.SH COMMANDS
)",
                                 version());
  std::string common;
  std::set<std::string_view> listed{"format"};
  for (const Command& command : all_commands()) {
    page += ".SS " + roff_line(usage_line(command)) +
            roff_line(fmt::format("{}. {}", command.summary, command.description));
    for (const Option& option : command.options) page += roff_option(option);
    for (const Option& option : common_options(command)) {
      if (option.name == "format") page += roff_option(option);
      if (listed.insert(option.name).second) common += roff_option(option);
    }
    page += ".PP\n.EX\n";
    for (const Example& example : command.examples)
      page += roff_line(fmt::format("# {}", example.comment)) + roff_line(example.line);
    page += ".EE\n";
  }
  return page + ".SH COMMON OPTIONS\n" + common +
         ".SH EXIT STATUS\n0 for yes, 1 for no, 2 for bad usage or a bad file, and 3 if a limit was hit.\n"
         ".SH ENVIRONMENT\n.B NO_COLOR\nturns colour off.\n";
}

}  // namespace cyk
