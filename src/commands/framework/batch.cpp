#include "commands/framework/batch.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"

namespace cyk {
namespace {

// A longer input gets all the threads, and all the memory, to itself.
constexpr std::size_t kLongestSharingInput = 2048;
constexpr std::size_t kMostWaitingInputs = 1024;

}  // namespace

Batch::Batch(Context& context, const Alphabet& alphabet, const std::function<void(const Job&)>& answer,
             Schedule schedule)
    : context_(context),
      alphabet_(alphabet),
      answer_(answer),
      // The engines' log would come out of order.
      threads_(schedule == Schedule::concurrent && context.is_batch() && !context.limits().log
                   ? context.budget().threads()
                   : 1) {}

bool Batch::run() {
  std::size_t operands_to_skip = context_.arguments().texts("").size() - context_.operands().size();
  for (const Argument& argument : context_.arguments().in_order()) {
    if (argument.option == "file") add_file(argument.value);
    if (argument.option == "lines") add_lines(argument.value);
    if (argument.option.empty() && std::exchange(operands_to_skip, 0) == 0) add({{"input", argument.value}});
  }
  for (const auto& input : context_.host().inputs) {
    const auto* const tokens = std::get_if<std::vector<std::string>>(&input);
    add({{"input", tokens != nullptr ? std::string_view() : std::get<std::string>(input)}, tokens});
  }
  if (!context_.has_inputs() && context_.host().reads_standard_input) {
    if (context_.grammar_name() == "-") {
      throw Error(Fault::usage, "the grammar came from standard input, so give the inputs as arguments or files");
    }
    add_lines("-");
  }
  answer_waiting();
  return any_answered_ || !any_failed_;
}

void Batch::add(Item item) {
  const std::size_t length = item.tokens != nullptr ? item.tokens->size() : item.source.text.size();
  const bool alone = threads_ == 1 || length > kLongestSharingInput;
  if (alone) answer_waiting();
  waiting_.push_back(item);
  if (alone || waiting_.size() == kMostWaitingInputs) answer_waiting();
}

void Batch::add_file(const std::string& path) {
  FileText file;
  try {
    file = context_.read_file(path);
  } catch (const Error& error) {
    if (error.fault() == Fault::usage) throw;
    answer_waiting();
    Reply reply(context_, false);
    reply.fail(error, {});
    conclude(reply);
    return;
  }
  const bool exact = alphabet_.grammar().traits().over_char_sets();
  add({{path, exact ? file.view() : without_byte_order_mark(file.view())}});
  if (!waiting_.empty()) waiting_files_.push_back(std::move(file));
}

void Batch::add_lines(const std::string& path) {
  std::size_t number = 1;
  const auto add_block = [&](std::string_view block) {
    // Only in a file without any LF, which comes as one block, does a CR end a line.
    std::string converted;
    if (number == 1 && block.find('\n') == std::string_view::npos && block.find('\r') != std::string_view::npos) {
      converted = block;
      std::ranges::replace(converted, '\r', '\n');
      block = converted;
    }
    for (const std::string_view line : split_lines(number == 1 ? without_byte_order_mark(block) : block)) {
      add({{path == "-" ? std::string_view("input") : path, line, number++}});
    }
    // Whoever feeds a pipe may be waiting for these answers.
    answer_waiting();
    context_.reply().out().flush();
  };
  if (context_.host().files.contains(path)) {
    add_block(context_.read_file(path).view());
    return;
  }
  LineReader reader(path, context_.arguments().text("encoding").value_or(""));
  for (std::string_view block = reader.next_lines(); !block.empty(); block = reader.next_lines()) add_block(block);
}

void Batch::answer_waiting() {
  if (waiting_.size() == 1) {
    Reply reply(context_, true);
    answer(waiting_.front(), reply);
    conclude(reply);
  } else if (!waiting_.empty()) {
    std::deque<Reply> replies;
    for (std::size_t i = 0; i < waiting_.size(); ++i) replies.emplace_back(context_, false);
    parallel_for(waiting_.size(), threads_, [&](std::size_t i) { answer(waiting_[i], replies[i]); });
    for (Reply& reply : replies) conclude(reply);
  }
  waiting_.clear();
  waiting_files_.clear();
}

void Batch::conclude(Reply& reply) {
  (reply.has_failed() ? any_failed_ : any_answered_) = true;
  reply.deliver();
}

void Batch::answer(const Item& item, Reply& reply) const {
  try {
    Budget budget(context_.limits());
    budget.poll();
    Input input = item.tokens != nullptr ? Input(alphabet_, *item.tokens) : Input(alphabet_, item.source);
    input.charge_to(budget);
    answer_({input, budget, reply});
  } catch (const Error& error) {
    if (error.fault() != Fault::input && error.fault() != Fault::limit) throw;
    reply.fail(error, item.source);
  } catch (const std::bad_alloc&) {
    reply.fail(out_of_memory(), item.source);
  }
}

}  // namespace cyk
