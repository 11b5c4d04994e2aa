#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cyk/parser.h"

namespace cyk::v1 {

/// Any command of the command line, run inside this process.
struct Call {
  std::string command;
  /// In place of the grammar operand. Its engine and limits apply.
  std::optional<Parser> parser;
  /// Options without their dashes, and their values. An empty name makes an operand, and a flag ignores its value.
  std::vector<std::pair<std::string, std::string>> arguments;
  std::vector<Input> inputs;
  /// Texts and grammars that stand in for the files of these names.
  std::map<std::string, std::string> files;
  std::map<std::string, Grammar> grammars;
  /// Whether HTML and LaTeX are whole documents, or parts to put into one.
  bool standalone = true;
  /// As in ParserOptions.
  std::function<void()> watcher;
};

struct Outcome {
  int status = 0;  ///< The command line's exit status.
  std::string output;
  std::vector<std::string> messages;
};

/// Throws an Error where the command as a whole fails. An input that fails gets a message, and raises the status.
CYK_API Outcome run(const Call& call);

CYK_API std::string version();

}  // namespace cyk::v1
