#include <fmt/format.h>

#include <limits>

#include "commands/tree_pictures.h"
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
  TreePrinter(Context& context, const Parser& parser)
      : context_(context), parser_(parser), view_(parser.grammar()), pictures_(context, parser.grammar(), view_) {
    const Arguments& arguments = context.arguments();
    arguments.forbid_together("all", "trees");
    all_ = arguments.has("all");
    wanted_ = all_ ? std::numeric_limits<std::uint64_t>::max() : arguments.integer("trees").value_or(1);
    skipped_ = arguments.integer("skip").value_or(0);
    if (all_ && context.format() != OutputFormat::text) wanted_ = kMostTreesOnPage + 1;
    for (const char* other : {"all", "trees", "skip", "derivation", "cnf", "keep", "json"})
      arguments.forbid_together("forest", other);
    if (wanted_ == 0) throw Error(Fault::usage, "--trees takes 1 or more; `cyk check` prints no tree");
    if (arguments.has("keep")) view_.keep_only(parser.grammar(), arguments.list("keep"));
  }

  // Many trees for each of many inputs would be too much to hold back.
  Schedule schedule() const { return wanted_ > kMostTreesHeld ? Schedule::in_turn : Schedule::concurrent; }

  void answer(const Job& job, std::span<const std::string_view> tags = {}) const {
    if (context_.arguments().has("forest")) {
      show_forest(job);
      return;
    }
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
    } else if (rejection && !pictures_.wanted() && gives_flat_trees()) {
      write_flat_brackets(job.input, tags, job.reply.out().text());
      job.reply.line("");
      job.reply.report({Severity::note, why_tree_is_flat(job.input, tags, *rejection), rejection->place});
    } else if (rejection) {
      if (context_.is_batch() && !context_.on_terminal() && !pictures_.wanted()) job.reply.line("()");
      job.reply.report(diagnostic_of(*rejection));
    } else {
      std::uint64_t number = skipped_;
      for_each_tree(*parse.trees, [&](const Tree& tree) { print(tree, ++number, job); });
      if (wanted_ == 1 && skipped_ == 0 && !context_.is_batch() && parse.trees->has_second()) {
        job.reply.note("this tree is one of several; see --trees K, --all and `cyk count`");
      }
    }
  }

 private:
  static constexpr std::uint64_t kMostTreesHeld = 100;
  static constexpr std::uint64_t kMostTreesOnPage = 1000;

  void print(const Tree& tree, std::uint64_t number, const Job& job) const {
    if (!pictures_.wanted()) {
      write_brackets(tree, job.input, view_, job.reply.out());
      job.reply.line("");
      if (context_.on_terminal() && !context_.is_batch() && wanted_ <= kMostTreesHeld)
        job.reply.show(pictures_.glance(tree, job.input));
      return;
    }
    if (context_.format() != OutputFormat::text && number - skipped_ > kMostTreesOnPage) {
      throw Error(Fault::limit,
                  fmt::format("over {} trees are too many for one page; see --trees K and --forest", kMostTreesOnPage));
    }
    job.reply.show(pictures_.show(tree, job.input, wanted_ > 1 ? std::optional(number) : std::nullopt));
    const bool flows = context_.format() == OutputFormat::text || context_.format() == OutputFormat::markdown;
    if (flows && (wanted_ > 1 || context_.is_batch())) job.reply.line("");
  }

  void show_forest(const Job& job) const {
    const std::unique_ptr<Chart> chart = parser_.chart(job.input, job.budget);
    if (const std::optional<Rejection> rejection = judge(parser_, job, chart->verdict())) {
      job.reply.report(diagnostic_of(*rejection));
      return;
    }
    Document document{.title = "Parse forest"};
    job.reply.show(std::move(document.add(Figure{forest_figure(*chart, job.input, job.budget), {}})));
  }

  // `eval` needs the words of every sentence.
  bool gives_flat_trees() const {
    const Grammar& grammar = parser_.grammar();
    return find_directive(grammar, kWordClassesDirective) ||
           (context_.is_batch() && grammar.traits().weighted && grammar.traits().tokenization == Tokenization::words);
  }

  void for_each_tree(TreeSequence& trees, const std::function<void(const Tree&)>& visit) const {
    for (std::uint64_t passed = 0; passed < skipped_; ++passed) {
      if (!trees.next()) return;
    }
    for (std::uint64_t given = 0; given < wanted_; ++given) {
      const std::optional<Tree> tree = trees.next();
      if (!tree) return;
      visit(*tree);
    }
  }

  void write_json(const Tree& tree, const Job& job, JsonWriter& json) const {
    write_tree_json(tree, job.input, view_, json.begin_object().key("tree"), job.reply.out());
    if (tree.log_prob) json.field("log_prob", *tree.log_prob);
    pictures_.write_json(tree, job.input, json, job.reply.out());
    json.end_object();
  }

  const Context& context_;
  const Parser& parser_;
  TreeView view_;
  TreePictures pictures_;
  std::uint64_t skipped_;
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
                  {"skip", integer, "N", "Leave out the first N trees"},
                  {"draw", flag, "", "Draw each tree, in place of its brackets"},
                  {"derivation", text, "SIDE", "Print each tree's leftmost or rightmost derivation", {"left", "right"}},
                  {"cnf", flag, "", "Draw each tree beside the one that it becomes in CNF"},
                  {"order", text, "PASSES", "With --cnf, the order of the passes, as for `cyk cnf`"},
                  {"forest", flag, "", "Draw all the trees at once, with their common parts shared"},
                  {"tagged", flag, "", "Read tokens as word/TAG, and give each word only that tag"},
                  {"keep", text, "NAME,...", "Show only these rules, with their text", {}, true}},
      .formats = kPictureFormats,
      .examples = {{"Print one tree", "cyk parse -e 'S -> aSb | ε' aabb"},
                   {"Print them all", "cyk parse -e 'E -> E+E | n' n+n+n --all"},
                   {"Draw both trees for a slide", "cyk parse -e 'E -> E+E | n' n+n+n --all --format svg"},
                   {"See the structure of a file", "cyk parse json.abnf --file data.json --keep member,string,number"}},
      .run = run_parse,
  };
}

}  // namespace cyk
