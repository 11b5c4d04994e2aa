// What a command needs from its front end, and the one call that runs it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "commands/framework/arguments.h"

namespace cyk {

class Grammar;
class Parser;

struct Host {
  // Results and messages, from one thread at a time.
  std::function<void(std::string_view)> write;
  std::function<void(const Diagnostic&)> report;
  // See Limits::watcher.
  std::function<void(double seconds, double fraction)> watcher;

  // Whether results go to a person at a terminal.
  bool terminal = false;
  bool colour = false;
  std::size_t columns = 0;  // of that terminal, if it says
  // Whether HTML and LaTeX are whole documents, or parts to put into one.
  bool standalone = true;
  // Whether inputs come from standard input when no others are given.
  bool reads_standard_input = false;
  // Texts and grammars that stand in for the files of these names.
  std::map<std::string, FileText> files;
  std::map<std::string, const Grammar*> grammars;
  // A grammar that is loaded already, in place of the first operand.
  std::shared_ptr<const Parser> parser;
  // Inputs beside those that the arguments name: texts, or tokens that are cut already.
  std::span<const std::variant<std::string, std::vector<std::string>>> inputs;
};

// The exit status. In a batch the highest wins.
enum class Status { yes, no, bad_usage, limit };

Status status_of(const Error& error);
// What a failed allocation is reported as.
Error out_of_memory();

// Throws the Error that stops the whole command. The failure of one input is reported, and the batch goes on.
Status run_command(const Command& command, std::vector<Argument> arguments, const Host& host);

}  // namespace cyk
