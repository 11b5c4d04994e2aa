#include "teaching/pumping.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/forms.h"
#include "analysis/symbol_facts.h"
#include "base/text.h"
#include "input/treebank_marks.h"
#include "teaching/show.h"
#include "teaching/show_trees.h"

namespace cyk {
namespace {

// Python refuses an integer in JSON with many more digits.
constexpr double kMostConstantDigits = 4000;

class PairFinder {
 public:
  explicit PairFinder(const Grammar& grammar) : grammar_(grammar), innermost_(grammar.symbol_count(), kNowhere) {}

  void enter(RuleId rule, Position start) {
    std::size_t& innermost = innermost_[grammar_.rule(rule).head];
    path_.push_back({{nodes_seen_++, start, start}, std::exchange(innermost, path_.size())});
  }

  void leaf(SymbolId, Position) {}

  void leave(RuleId rule, Position end) {
    OpenNode node = path_.back();
    path_.pop_back();
    node.self.end = end;
    const SymbolId symbol = grammar_.rule(rule).head;
    innermost_[symbol] = node.same_above;
    if (node.repeat && size_of(*node.repeat) < size_of(node.self) && node.height < best_height_) {
      best_ = {symbol, node.self, *node.repeat};
      best_height_ = node.height;
    }
    if (node.same_above != kNowhere) {
      // The smallest of the repeats makes v y empty only if all do.
      std::optional<RepeatedPair::Occurrence>& repeat = path_[node.same_above].repeat;
      if (!repeat || size_of(node.self) < size_of(*repeat)) repeat = node.self;
    }
    if (!path_.empty()) path_.back().height = std::max(path_.back().height, node.height + 1);
  }

  const std::optional<RepeatedPair>& best() const { return best_; }

 private:
  static constexpr std::size_t kNowhere = -1;
  struct OpenNode {
    RepeatedPair::Occurrence self;
    std::size_t same_above;  // on the path
    std::size_t height = 0;
    std::optional<RepeatedPair::Occurrence> repeat;
  };

  static Position size_of(const RepeatedPair::Occurrence& node) { return node.end - node.start; }

  const Grammar& grammar_;
  IndexVector<SymbolId, std::size_t> innermost_;
  std::vector<OpenNode> path_;
  std::size_t nodes_seen_ = 0;
  std::optional<RepeatedPair> best_;
  std::size_t best_height_ = kNowhere;
};

Text show_constant(const PumpingConstant& constant) {
  constexpr std::size_t kMostDigitsShown = 15;
  const Text power = std::to_string(constant.base) + superscript(std::to_string(constant.exponent));
  const std::optional<std::string> digits = constant.digits();
  return digits && digits->size() <= kMostDigitsShown ? power + " = " + *digits : power;
}

Figure marked_tree(const Input& input, const Tree& tree, const TreeView& view, const RepeatedPair& pair) {
  std::vector<Mark> marks(tree.rules.size());
  marks[pair.upper.node] = marks[pair.lower.node] = Mark::highlight;
  std::vector<Mark> token_marks(input.size());
  for (Position at = pair.upper.start; at < pair.upper.end; ++at) {
    if (at < pair.lower.start || at >= pair.lower.end) token_marks[at] = Mark::highlight;
  }
  return {tree_figure(ShownTree(tree, input, view, marks, token_marks)),
          "The tree, with the repeated " + nonterminal(view.labels[pair.symbol]) + " marked"};
}

}  // namespace

std::optional<std::string> PumpingConstant::digits() const {
  if (static_cast<double>(exponent) * std::log10(static_cast<double>(base)) > kMostConstantDigits) return std::nullopt;
  Count power(1);
  for (std::size_t i = 0; i < exponent; ++i) {
    Count product;
    product.add_product(power, Count(base));
    power = product;
  }
  return power.to_string();
}

PumpingConstant pumping_constant(const Grammar& grammar) {
  const SymbolSet useful = useful_symbols(grammar);
  PumpingConstant constant{2, is_cnf(grammar) ? 0U : 1U};
  for (const SymbolId head : grammar.symbols()) {
    if (!useful[head] || grammar.is_terminal(head)) continue;
    ++constant.exponent;
    for (const RuleId id : grammar.rules_of(head)) {
      if (body_within(grammar.rule(id), useful)) constant.base = std::max(constant.base, grammar.rule(id).body.size());
    }
  }
  return constant;
}

std::optional<RepeatedPair> find_repeated_pair(const Grammar& grammar, const Tree& tree) {
  PairFinder finder(grammar);
  walk(grammar, tree, finder);
  return finder.best();
}

Pumping pump(const Parser& parser, const Input& input, const RepeatedPair& pair, std::size_t most_copies,
             Budget& budget) {
  constexpr double kBytesPerToken = 300;  // in the words, and in their report
  const double words = static_cast<double>(most_copies) + 1;
  const double repeated = (pair.upper.end - pair.upper.start) - (pair.lower.end - pair.lower.start);
  budget.require(
      static_cast<std::uint64_t>(std::min(words * (input.size() + words * repeated / 2) * kBytesPerToken, 1e18)),
      "pumping");

  Pumping pumping{pair};
  const std::array<Position, 6> cuts{0,           pair.upper.start, pair.lower.start, pair.lower.end, pair.upper.end,
                                     input.size()};
  for (std::size_t part = 0; part < pumping.parts.size(); ++part) {
    pumping.parts[part] = tokens_of(input, cuts[part], cuts[part + 1]);
  }
  for (std::size_t copies = 0; copies <= most_copies; ++copies) {
    std::vector<std::string> tokens;
    std::vector<Letter> letters;
    for (std::size_t part = 0; part < pumping.parts.size(); ++part) {
      for (std::size_t i = 0; i < (part % 2 == 1 ? copies : 1); ++i) {
        tokens.insert(tokens.end(), pumping.parts[part].begin(), pumping.parts[part].end());
        letters.insert(letters.end(), input.letters().begin() + cuts[part], input.letters().begin() + cuts[part + 1]);
      }
    }
    const bool accepted = parser.check(Input(parser.alphabet(), std::span<const Letter>(letters)), budget).accepted;
    pumping.words.push_back({std::move(tokens), accepted});
  }
  return pumping;
}

TreeView pumping_view(const Grammar& grammar, const RepeatedPair& pair) {
  TreeView view(grammar);
  if (!view.shown[pair.symbol]) view.labels[pair.symbol] = kPartOfRule;
  view.shown[pair.symbol] = true;
  return view;
}

Document show_pumping(const Grammar& grammar, const Input& input, const Tree& tree, const Pumping& pumping,
                      const PumpingConstant& constant) {
  Document document{.title = "The pumping lemma"};
  const TreeView view = pumping_view(grammar, pumping.pair);
  const Text symbol = nonterminal(view.labels[pumping.pair.symbol]);
  if (view.labels[pumping.pair.symbol] == kPartOfRule) {
    document.paragraph(symbol + " stands for a part of a rule, such as a repetition.");
  }
  document.paragraph(symbol + " repeats on a path of the tree. The lower " + symbol + " derives " + variable("x") +
                     ", and the upper one " + variable("vxy") + ".");
  if (is_drawable(tree, input, view)) document.add(marked_tree(input, tree, view, pumping.pair));

  Grid parts{.rows = {{}}};
  for (std::size_t part = 0; part < pumping.parts.size(); ++part) {
    parts.header.push_back(variable(kPumpingPartNames[part]));
    parts.rows.front().emplace_back(show_word(pumping.parts[part]));
  }
  document.add(std::move(parts));

  const Text times = superscript("i");
  Grid words{{variable("i"), variable("uv") + times + variable("xy") + times + variable("z"), "Checked"}};
  for (const PumpedWord& word : pumping.words) {
    words.rows.push_back({Text(std::to_string(words.rows.size())), show_word(word.tokens),
                          word.accepted ? Cell("accepted") : Cell("rejected", Mark::wrong)});
  }
  document.add(std::move(words));
  document.paragraph(variable("vxy") + " has " + plural(pumping.pair.upper.end - pumping.pair.upper.start, "token") +
                     ", within the grammar's pumping constant of " + show_constant(constant) + ".");
  return document;
}

Document show_no_pumping(const Grammar& grammar, const Input& input, const Tree& tree,
                         const PumpingConstant& constant) {
  Document document{.title = "The pumping lemma"};
  document.paragraph("No nonterminal in this tree has itself below it over fewer tokens, so there is nothing to pump.");
  if (is_annotated(grammar))
    document.paragraph("Nodes with one label are different nonterminals if their annotations differ.");
  const TreeView view(grammar);
  if (is_drawable(tree, input, view)) document.add(Figure{tree_figure(ShownTree(tree, input, view))});
  document.paragraph("The grammar's pumping constant is " + show_constant(constant) +
                     ": any sentence at least that long can be pumped. This one has " + plural(input.size(), "token") +
                     ".");
  return document;
}

}  // namespace cyk
