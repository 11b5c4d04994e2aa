#include <algorithm>
#include <array>

#include "commands/output/finding_report.h"
#include "questions/ambiguity.h"
#include "report/brackets.h"
#include "teaching/show.h"
#include "teaching/show_trees.h"

namespace cyk {
namespace {

using questions::Ambiguity;

// Those of the two trees at the node where they part; none if that would show a hidden symbol.
std::vector<Text> parting_rules(const Grammar& grammar, const Ambiguity& result) {
  const auto is_hidden = [&](SymbolId symbol) { return grammar.symbol(symbol).hidden; };
  std::vector<Text> rules;
  for (const Tree& tree : result.trees) {
    const RuleId rule = tree.rules[result.parting.node];
    if (std::ranges::any_of(grammar.rule(rule).body, is_hidden)) return {};
    rules.push_back(show_rule(grammar, rule));
  }
  return rules;
}

void write_ambiguity(Context& context, const Ambiguity& result, const Input& witness, JsonWriter& json) {
  const Grammar& grammar = context.grammar();
  write_finding(json.field("ambiguous", result.ambiguous()), result);
  json.key("trees").begin_array();
  for (std::size_t i = 0; result.witness && i < result.trees.size(); ++i) {
    write_tree_json(result.trees[i], witness, TreeView(grammar), json.begin_object().key("tree"),
                    context.reply().out());
    json.end_object();
  }
  json.end_array();
  if (result.witness) {
    const questions::Parting& parting = result.parting;
    json.key("parting").begin_object().field("symbol", grammar.name(parting.symbol));
    json.field("start", parting.start).field("end", parting.end).key("rules").begin_array();
    for (const Text& rule : parting_rules(grammar, result)) json.value(rule.plain());
    json.end_array().end_object();
  }
  if (result.limit) json.field("failure", result.limit->what());
}

Text describe_parting(const Grammar& grammar, const Ambiguity& result, const Input& witness) {
  const auto& [node, symbol, start, end] = result.parting;
  const Text text = "The trees part at " + show_symbol(grammar, symbol) + " over " +
                    (start == 0 && end == witness.size() ? Text("the whole sentence") : show_word(witness, start, end));
  const std::vector<Text> rules = parting_rules(grammar, result);
  if (rules.empty()) return text + ", whose rule matches that in two ways.";
  if (result.trees[0].rules[node] == result.trees[1].rules[node]) {
    return text + ": both use " + rules[0] + ", but split the tokens differently.";
  }
  return text + ": the first uses " + rules[0] + ", and the second " + rules[1] + ".";
}

void add_trees(Document& document, const Grammar& grammar, const Ambiguity& result, const Input& witness) {
  Figures figures;
  std::array<TextSink, 2> brackets;
  const TreeView view = view_as_written(grammar);
  for (std::size_t i = 0; i < 2; ++i) {
    const Tree& tree = result.trees[i];
    write_brackets(tree, witness, TreeView(grammar), brackets[i]);
    if (!is_drawable(tree, witness, view)) continue;
    std::vector<Mark> marks(tree.rules.size());
    marks[result.parting.node] = Mark::highlight;
    figures.figures.push_back(
        {tree_figure(ShownTree(tree, witness, view, marks)), i == 0 ? "First tree" : "Second tree"});
  }
  if (figures.figures.size() == 2) {
    document.add(std::move(figures));
  } else {
    document.add(Verbatim{brackets[0].text() + '\n' + brackets[1].text()});
  }
  document.paragraph(describe_parting(grammar, result, witness));
  if (brackets[0].text() == brackets[1].text()) {
    document.paragraph(
        "They look alike, because a tree shows neither the groups and repetitions of a rule nor which "
        "set a character was matched by.");
  }
}

Document ambiguity_document(const Grammar& grammar, const Ambiguity& result, const Input& witness) {
  Document document{.title = "Ambiguity"};
  if (result.proof) return document.paragraph(strong("Unambiguous") + ": " + result.proof->reason + ".");
  if (!result.witness) {
    document.paragraph(strong("No ambiguity found") + describe_scope(result) + ".");
    return document.paragraph("That is no proof: a longer sentence may have two trees.");
  }
  document.paragraph(strong("Ambiguous") + ". This sentence has two trees: " + show_witness(*result.witness));
  document.paragraph(describe_shortness(result));
  add_trees(document, grammar, result, witness);
  return document;
}

bool declares_precedence(const Grammar& grammar) {
  for (const SymbolId symbol : grammar.symbols()) {
    if (grammar.symbol(symbol).precedence.level != 0) return true;
  }
  return false;
}

void run_ambiguity(Context& context) {
  const questions::SearchBounds bounds{.max_length = length_option(context.arguments(), "max-length")};
  Ambiguity result = questions::find_ambiguity(context.parser(), bounds, context.budget());
  if (result.witness && declares_precedence(context.grammar())) {
    result.notes.emplace_back(
        "the grammar declares precedence, which is ignored here and may choose between the trees");
  }
  const Input witness(context.parser().alphabet(), result.letters);
  Reply& reply = context.reply();
  if (context.wants_json()) {
    reply.json([&](JsonWriter& json) { write_ambiguity(context, result, witness, json); });
  } else {
    reply.show(ambiguity_document(context.grammar(), result, witness));
    for (const std::string& note : result.notes) reply.note(note);
  }
  if (result.witness) reply.set_status(Status::no);
  if (result.limit) {
    reply.report(result.limit->diagnostic());
    reply.set_status(Status::limit);
  }
}

}  // namespace

Command ambiguity_command() {
  return {
      .name = "ambiguity",
      .topic = Topic::questions,
      .subject = Subject::grammar,
      .summary = "Find a shortest sentence with two trees, or prove that there is none",
      .description =
          "No method decides this for every grammar. So \"unambiguous\" is said only with a proof, such as LR(1), and "
          "otherwise the answer says up to which length every sentence was checked. The exit status is 1 if the "
          "grammar is ambiguous.",
      .options = {{"max-length", Option::Kind::integer, "N",
                   "Check every sentence of up to N tokens (default: as far as about 5 seconds of work goes)"}},
      .formats = kPictureFormats,
      .examples = {{"Draw the two trees of a sum", "cyk ambiguity -e 'E -> E+E | n'"},
                   {"Check a grammar up to a length", "cyk ambiguity c.y --max-length 10 --json"}},
      .run = run_ambiguity,
  };
}

}  // namespace cyk
