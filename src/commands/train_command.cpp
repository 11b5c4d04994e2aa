#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "commands/framework/context.h"
#include "learning/train.h"

namespace cyk {
namespace {

class Training {
 public:
  explicit Training(Context& context)
      : context_(context),
        iterations_(context.arguments().integer("iterations").value_or(kDefaultIterations)),
        path_(context.arguments().text("output").value_or("-")) {
    if (iterations_ == 0) throw Error(Fault::usage, "--iterations takes 1 or more");
    if (std::optional<Grammar> start = starting_grammar(context.grammar())) {
      context.reply().note(context.grammar().traits().weighted
                               ? "each head's weights were divided by their sum, since some summed to more than 1"
                               : "the grammar has no weights, so each head's rules start with equal ones");
      adopt(std::move(*start));
    }
    format_ = choose_format();
  }

  void run() {
    // A file that cannot be written should be found out before the work.
    if (!prints_grammar()) const Replacement trial(path_);
    context_.for_each_input([&](const Job& job) { corpus_.add(job.input.letters()); }, Schedule::in_turn);
    if (corpus_.size() == 0)
      throw Error(Fault::usage, "there are no sentences to train on; give them with --lines FILE");
    for (std::uint64_t iteration = 1; iteration <= iterations_; ++iteration) {
      const ExpectedCounts counts = expected_counts(parser(), corpus_, context_.budget());
      if (counts.unparsed > 0) context_.reply().set_status(Status::no);
      if (counts.parsed == 0) {
        context_.reply().report(
            {Severity::error, "no sentence has a parse, so nothing was learned; `cyk check` says why"});
        return;
      }
      adopt(reestimate(parser().grammar(), counts.rules));
      std::optional<std::string> printed;
      if (!prints_grammar()) {
        replace_file(path_, grammar_text());
      } else if (iteration == iterations_) {
        printed = grammar_text();
      }
      report(iteration, counts, printed);
    }
  }

 private:
  static constexpr std::uint64_t kDefaultIterations = 10;

  const Parser& parser() const { return trained_ ? *trained_ : context_.parser(); }
  void adopt(Grammar grammar) { trained_.emplace(std::move(grammar), context_.parser().engine()); }
  bool prints_grammar() const { return path_ == "-"; }
  std::string grammar_text() const { return write_grammar(without_unused_rules(parser().grammar()), format_); }

  // The one in which the file will be read again.
  Format choose_format() const {
    const Grammar& grammar = parser().grammar();
    if (grammar.traits().over_char_sets()) {
      throw Error(Fault::usage, fmt::format("train needs a grammar over tokens: the {} format has no place for weights",
                                            format_name(grammar.traits().format)));
    }
    const Format named = detect_format({path_, ""});
    if (named == Format::nltk) return named;
    if (named == Format::textbook) return printing_format(grammar);
    throw Error(Fault::usage,
                fmt::format("train does not write the {} format; use --output NAME.pcfg", format_name(named)));
  }

  void report(std::uint64_t iteration, const ExpectedCounts& counts, const std::optional<std::string>& grammar) {
    Reply& reply = context_.reply();
    const double perplexity = std::exp(-counts.log_likelihood / static_cast<double>(counts.tokens));
    if (context_.wants_json()) {
      reply.json([&](JsonWriter& json) {
        json.field("iteration", iteration).field("log_likelihood", counts.log_likelihood);
        json.field("perplexity", perplexity).field("parsed", counts.parsed).field("unparsed", counts.unparsed);
        if (grammar) json.field("grammar", *grammar);
      });
    } else {
      const std::string line = fmt::format("iteration {}: log likelihood {:.6f}, {} of {} sentences not parsed",
                                           iteration, counts.log_likelihood, counts.unparsed, corpus_.size());
      prints_grammar() ? reply.note(line) : reply.line(line);
      if (grammar) reply.out().text() += *grammar;
    }
    reply.out().flush();
  }

  Context& context_;
  std::uint64_t iterations_;
  std::string path_;
  Format format_ = Format::nltk;
  TrainingCorpus corpus_;
  std::optional<Parser> trained_;
};

}  // namespace

Command train_command() {
  return {
      .name = "train",
      .topic = Topic::treebanks,
      .summary = "Re-estimate a grammar's weights from sentences",
      .description =
          "It runs expectation-maximisation, and prints the log likelihood before each update. The --output file is "
          "replaced after each iteration, so an interruption leaves the last complete one. Rules that no sentence "
          "uses are dropped.",
      .options = {{"iterations", Option::Kind::integer, "N", "Update the weights N times; 10 by default"}},
      .examples = {{"Train on a file of sentences",
                    "cyk train english.pcfg --lines sentences.txt --iterations 20 --output trained.pcfg"},
                   {"Find weights for a grammar that has none", "cyk train -e 'S -> aS | b' b ab aaab --iterations 1"}},
      .writes_output_itself = true,
      .run = [](Context& context) { Training(context).run(); },
  };
}

}  // namespace cyk
