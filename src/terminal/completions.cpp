#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "terminal/help.h"

namespace cyk {
namespace {

// With a backslash before each of `specials`.
std::string backslashed(std::string_view text, std::string_view specials) {
  std::string escaped;
  for (const char byte : text) {
    if (specials.find(byte) != std::string_view::npos) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string bash_completions() {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names += fmt::format(" {}", command.name);
    std::string options;
    for (const Option& option : all_options(command)) {
      options += fmt::format("--{} ", option.name);
      if (option.choices.empty()) continue;
      cases +=
          fmt::format("    '{} --{} '*) words='{}' ;;\n", command.name, option.name, fmt::join(option.choices, " "));
    }
    cases += fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", command.name, options);
  }
  return fmt::format(R"sh(_cyk() {{
  local words=
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  [ "$COMP_CWORD" = 1 ] && words='--help --version{}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _cyk cyk
)sh",
                     cases, names);
}

std::string zsh_completions() {
  const auto quoted = [](std::string_view text) { return backslashed(text, "\"`$[]"); };
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names += fmt::format(" \\\n    \"{}[{}]\"", command.name, quoted(command.summary));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Option& option : all_options(command)) {
      std::string value = option.kind == Option::Kind::file ? ":file:_files" : ":value: ";
      if (!option.choices.empty()) value = fmt::format(":value:({})", fmt::join(option.choices, " "));
      cases += fmt::format(" \\\n    \"{}--{}[{}]{}\"", option.repeatable ? "*" : "", option.name, quoted(option.help),
                           option.kind == Option::Kind::flag ? "" : value);
    }
    cases += " \\\n    '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef cyk\nif (( CURRENT == 2 )); then\n  _values command{}\n  return\nfi\ncase $words[2] in\n{}esac\n",
      names, cases);
}

std::string fish_completions() {
  std::string script;
  for (const Command& command : all_commands()) {
    script += fmt::format("complete -c cyk -f -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          backslashed(command.summary, "'\\"));
    for (const Option& option : all_options(command)) {
      std::string value = option.kind == Option::Kind::file ? " -r" : " -x";
      if (!option.choices.empty()) value += fmt::format(" -a '{}'", fmt::join(option.choices, " "));
      script +=
          fmt::format("complete -c cyk -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n", command.name,
                      option.name, option.kind == Option::Kind::flag ? "" : value, backslashed(option.help, "'\\"));
    }
  }
  return script;
}

}  // namespace

std::string completions(std::string_view shell) {
  if (shell == "bash") return bash_completions();
  if (shell == "zsh") return zsh_completions();
  if (shell == "fish") return fish_completions();
  throw Error(Fault::usage, "--completions takes bash, zsh or fish");
}

}  // namespace cyk
