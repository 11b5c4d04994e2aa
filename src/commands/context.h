// One run of a command: its arguments, grammar, inputs and output.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.h"
#include "commands/command.h"
#include "commands/loading.h"
#include "commands/reply.h"
#include "formats/formats.h"
#include "parser/parser.h"
#include "report/render.h"

namespace cyk {

// The work on one input.
struct Job {
  const Input& input;
  Budget& budget;
  Reply& reply;
};

enum class Schedule {
  concurrent,  // short inputs are spread over the threads, so the answering function must be thread-safe
  in_turn,     // for answers that may be too long to hold, or that share state
};

class Context {
 public:
  Context(const Command& command, std::vector<Argument> arguments, const Host& host);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Runs the command and completes its output.
  Status run();

  const Arguments& arguments() const { return arguments_; }
  // Without the grammar's.
  const std::vector<std::string>& operands() const { return operands_; }
  const Host& host() const { return host_; }
  bool wants_json() const { return wants_json_; }
  OutputFormat format() const { return format_; }
  // Whether results go to a person at a terminal.
  bool on_terminal() const { return host_.terminal && !output_; }
  // Whether there may be more than one input.
  bool is_batch() const { return is_batch_; }
  // Whether any input was named; if none was, `for_each_input` reads standard input.
  bool has_inputs() const { return has_inputs_; }

  // The command's grammar, loaded before it runs.
  const Parser& parser() const { return *parser_; }
  const Grammar& grammar() const { return parser_->grammar(); }
  const std::string& grammar_name() const { return grammar_name_; }
  // As in Loader.
  ReadGrammar load_grammar(const std::string& path, std::optional<std::string> start = {}) const {
    return Loader(arguments_, host_).load_grammar(path, std::move(start));
  }
  FileText read_file(const std::string& path) const { return Loader(arguments_, host_).read_file(path); }

  const Limits& limits() const { return limits_; }
  // For the command as a whole. Each input has its own.
  Budget& budget() { return budget_; }
  Reply& reply() { return reply_; }

  // Replies are delivered in the inputs' order. An Error of the input or of a limit fails that input alone.
  void for_each_input(const std::function<void(const Job&)>& answer, Schedule schedule = Schedule::concurrent) {
    for_each_input(parser().alphabet(), answer, schedule);
  }
  void for_each_input(const Alphabet& alphabet, const std::function<void(const Job&)>& answer, Schedule schedule);

 private:
  friend class Reply;
  friend class Batch;

  void load_parser();
  void write(std::string_view text);
  bool makes_one_page() const { return format_ != OutputFormat::text && format_ != OutputFormat::markdown; }
  void add_to_page(Document document);
  std::string render_document(const Document& document) const;
  void conclude(Reply& reply);
  static void fail(Reply& reply, const Error& error, const Source& input) { reply.fail(error, input); }

  const Command& command_;
  Arguments arguments_;
  const Host& host_;
  std::vector<std::string> operands_;
  std::string grammar_name_;
  bool wants_json_;
  OutputFormat format_ = OutputFormat::text;
  bool is_batch_ = false;
  bool has_inputs_ = false;
  Limits limits_;
  Budget budget_;
  std::shared_ptr<const Parser> parser_;
  std::optional<Replacement> output_;
  std::optional<Document> page_;
  std::size_t inputs_answered_ = 0;
  std::size_t inputs_failed_ = 0;
  Reply reply_;
};

}  // namespace cyk
