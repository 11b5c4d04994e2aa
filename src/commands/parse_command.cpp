#include <fmt/core.h>

#include <limits>

#include "commands/verdict_report.h"
#include "input/treebank_marks.h"
#include "learning/tagged_parser.h"
#include "report/brackets.h"

namespace cyk {
namespace {

// What a treebank grammar expected is a list of thousands of words, and no help.
std::string why_tree_is_flat(const Input& input, std::span<const std::string_view> tags, const Rejection& rejection) {
  std::string cause = "no parse ends here";
  if (rejection.found && input.letters()[rejection.token] != kUnknownLetter) {
    cause = "no parse gets past " + quote(*rejection.found);
  } else if (rejection.found) {
    cause = "the grammar has no " +
            (tags.empty() ? "word " + quote(*rejection.found) : "tag " + quote(tags[rejection.token]));
  }
  return cause + ", so the tree is flat";
}

class TreePrinter {
 public:
  TreePrinter(const Context& context, const Parser& parser)
      : context_(context), parser_(parser), view_(parser.grammar()) {
    const Arguments& arguments = context.arguments();
    arguments.forbid_together("all", "trees");
    all_ = arguments.has("all");
    wanted_ = all_ ? std::numeric_limits<std::uint64_t>::max() : arguments.integer("trees").value_or(1);
    if (wanted_ == 0) throw Error(Fault::usage, "--trees takes 1 or more; `cyk check` prints no tree");
    if (arguments.has("keep")) view_.keep_only(parser.grammar(), arguments.list("keep"));
  }

  // Many trees for each of many inputs would be too much to hold back.
  Schedule schedule() const { return wanted_ > kMostTreesHeld ? Schedule::in_turn : Schedule::concurrent; }

  void answer(const Job& job, std::span<const std::string_view> tags = {}) const {
    const Parse parse = parser_.parse(job.input, job.budget);
    const std::optional<Rejection> rejection = judge(parser_, job, parse.verdict);
    if (all_ && !rejection && parse.trees->is_infinite()) {
      throw Error(
          Fault::limit,
          "the input has infinitely many trees, by a cycle of unit or empty rules; ask for some with --trees K");
    }
    if (!parse.note.empty()) job.reply.note(parse.note);
    if (context_.wants_json()) {
      job.reply.json([&](JsonWriter& json) {
        write_verdict(json, rejection);
        json.key("trees").begin_array();
        if (!rejection) for_each_tree(*parse.trees, [&](const Tree& tree) { write_json(tree, job, json); });
        json.end_array();
      });
    } else if (rejection && gives_flat_trees()) {
      write_flat_brackets(job.input, tags, job.reply.out().text());
      job.reply.line("");
      job.reply.report({Severity::note, why_tree_is_flat(job.input, tags, *rejection), rejection->place});
    } else if (rejection) {
      if (context_.is_batch() && !context_.on_terminal()) job.reply.line("()");
      job.reply.report(diagnostic_of(*rejection));
    } else {
      for_each_tree(*parse.trees, [&](const Tree& tree) {
        write_brackets(tree, job.input, view_, job.reply.out());
        job.reply.line("");
      });
      if (wanted_ == 1 && !context_.is_batch() && parse.trees->has_second()) {
        job.reply.note("this tree is one of several; see --trees K, --all and `cyk count`");
      }
    }
  }

 private:
  static constexpr std::uint64_t kMostTreesHeld = 100;

  // `eval` needs the words of every sentence.
  bool gives_flat_trees() const {
    const Grammar& grammar = parser_.grammar();
    return find_directive(grammar, kWordClassesDirective) ||
           (context_.is_batch() && grammar.traits().weighted && grammar.traits().tokenization == Tokenization::words);
  }

  void for_each_tree(TreeSequence& trees, const std::function<void(const Tree&)>& visit) const {
    for (std::uint64_t given = 0; given < wanted_; ++given) {
      const std::optional<Tree> tree = trees.next();
      if (!tree) return;
      visit(*tree);
    }
  }

  void write_json(const Tree& tree, const Job& job, JsonWriter& json) const {
    write_tree_json(tree, job.input, view_, json.begin_object().key("tree"), job.reply.out());
    if (tree.log_prob) json.field("log_prob", *tree.log_prob);
    json.end_object();
  }

  const Context& context_;
  const Parser& parser_;
  TreeView view_;
  bool all_;
  std::uint64_t wanted_;
};

void parse_tagged(Context& context) {
  const TaggedParser tagged(context.parser());
  const TreePrinter printer(context, tagged.parser());
  const auto answer = [&](const Job& job) {
    const TaggedSentence sentence = tagged.read(job.input);
    const Input words(tagged.parser().alphabet(), job.input.source(), sentence.words, sentence.letters);
    printer.answer({words, job.budget, job.reply}, sentence.tags);
  };
  context.for_each_input(answer, printer.schedule());
}

void run_parse(Context& context) {
  if (context.arguments().has("tagged")) {
    parse_tagged(context);
    return;
  }
  const TreePrinter printer(context, context.parser());
  context.for_each_input([&](const Job& job) { printer.answer(job); }, printer.schedule());
}

}  // namespace

Command parse_command() {
  using enum Option::Kind;
  return {
      .name = "parse",
      .summary = "Print an input's trees, in the grammar's own rules",
      .description =
          "With weights the most probable tree comes first. Without, the earlier rule comes first, and then the "
          "shortest last child, so n+n+n groups to the left.",
      .options = {{"trees", integer, "K", "Print the first K trees"},
                  {"all", flag, "", "Print every tree, as it is found"},
                  {"tagged", flag, "", "Read tokens as word/TAG, and give each word only that tag"},
                  {"keep", text, "NAME,...", "Show only these rules, with their text", {}, true}},
      .examples = {{"Print one tree", "cyk parse -e 'S -> aSb | ε' aabb"},
                   {"Print them all", "cyk parse -e 'E -> E+E | n' n+n+n --all"},
                   {"See the structure of a file", "cyk parse json.abnf --file data.json --keep member,string,number"}},
      .run = run_parse,
  };
}

}  // namespace cyk
