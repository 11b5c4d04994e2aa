#include "parser/precedence.h"

#include <algorithm>

namespace cyk {
namespace {

// Unlike a question about a grammar, a parse cannot go without its automaton.
constexpr std::uint64_t kPrecedenceWorkLimit = 10 * kLrWorkLimit;

bool declares_precedence(const Grammar& grammar) {
  for (const SymbolId symbol : grammar.symbols()) {
    if (grammar.symbol(symbol).precedence.level != 0) return true;
  }
  for (const RuleId rule : grammar.rules()) {
    if (grammar.rule(rule).precedence.level != 0) return true;
  }
  return false;
}

enum class Winner { undecided, shift, reduce, neither };

Winner weigh(Precedence rule, Precedence token) {
  if (rule.level == 0 || token.level == 0) return Winner::undecided;
  if (rule.level != token.level) return rule.level > token.level ? Winner::reduce : Winner::shift;
  switch (token.associativity) {
    case Precedence::Associativity::left:
      return Winner::reduce;
    case Precedence::Associativity::right:
      return Winner::shift;
    case Precedence::Associativity::none:
      return Winner::neither;
    default:
      return Winner::undecided;
  }
}

class PickedTreeFirst : public TreeSequence {
 public:
  PickedTreeFirst(Tree picked, std::function<Parse()> usual) : picked_(std::move(picked)), usual_(std::move(usual)) {}

  std::optional<Tree> next() override {
    if (!std::exchange(picked_given_, true)) return picked_;
    std::optional<Tree> tree = others().next();
    return tree == picked_ ? others().next() : tree;
  }

  bool is_infinite() override { return others().is_infinite(); }

 private:
  TreeSequence& others() {
    if (!others_.trees) others_ = usual_();
    return *others_.trees;
  }

  Tree picked_;
  bool picked_given_ = false;
  std::function<Parse()> usual_;
  Parse others_;
};

}  // namespace

PrecedenceParser::PrecedenceParser(const Alphabet& alphabet, Budget& budget)
    : grammar_(alphabet.grammar()), columns_(alphabet.size()) {
  if (!declares_precedence(grammar_)) return;
  const FirstFollow sets(grammar_, Lookaheads(alphabet), budget);
  const LrItems items(sets, budget);
  const LrAutomaton automaton(items, LrMethod::lalr1, budget, {.work = kPrecedenceWorkLimit});
  if (!automaton.complete()) {
    throw Error(Fault::limit,
                "the LALR(1) automaton that precedence needs is too large; without the grammar's %left, %right, "
                "%nonassoc and %precedence lines, trees come in the usual order");
  }
  budget.require(std::uint64_t{automaton.states().size()} * columns_ * sizeof(Action), "the LALR(1) table");
  actions_.resize(automaton.states().size() * columns_);
  for (const LrStateId id : automaton.states()) {
    budget.poll();
    resolve(automaton, id, alphabet);
    states_.push_back({.gotos = automaton[id].gotos});
  }
}

// Reductions challenge the shift in the order of their rules. If precedence does not decide, a shift beats any
// reduction, and the earlier rule beats the later one.
void PrecedenceParser::resolve(const LrAutomaton& automaton, LrStateId id, const Alphabet& alphabet) {
  using Kind = Action::Kind;
  Action* const row = &actions_[id.value * columns_];
  for (const auto [lookahead, target] : automaton[id].shifts) row[lookahead.value] = {Kind::shift, target.value};
  std::vector<RuleId> earliest(columns_);
  for (const LrReduction& reduction : automaton[id].reductions) {
    if (!reduction.rule.valid()) {
      row[kEndOfInput.value] = {Kind::accept, 0};
      continue;
    }
    automaton.lookaheads(reduction.lookaheads).for_each([&](std::size_t column) {
      if (row[column].kind == Kind::shift) {
        const Precedence token = grammar_.symbol(alphabet.terminals(Letter(column)).front()).precedence;
        const Winner winner = weigh(grammar_.rule(reduction.rule).precedence, token);
        if (winner == Winner::shift) return;
        if (winner != Winner::undecided) row[column].kind = winner == Winner::neither ? Kind::refuse : Kind::none;
      }
      earliest[column] = std::min(earliest[column], reduction.rule);
    });
  }
  for (std::size_t column = 0; column < columns_; ++column) {
    if (row[column].kind == Kind::none && earliest[column].valid()) {
      row[column] = {Kind::reduce, earliest[column].value};
    }
  }
}

class PrecedenceParser::Run {
 public:
  Run(const PrecedenceParser& parser, Budget& budget)
      : parser_(parser), budget_(budget), memory_(budget, 0, "the tree") {}

  // Reduces as far as the lookahead allows, and then shifts it or accepts. Says whether it could.
  bool read(std::size_t column) {
    const std::size_t height = stack_.size();
    ++reads_;
    while (true) {
      if (++steps_ % kStepsBetweenPolls == 0) account();
      const Action action = parser_.actions_[stack_.back().state.value * parser_.columns_ + column];
      if (action.kind == Action::Kind::shift) stack_.push_back({LrStateId(action.number), nodes_.size()});
      if (action.kind != Action::Kind::reduce) {
        return action.kind == Action::Kind::shift || action.kind == Action::Kind::accept;
      }
      // With more new frames than states, one has led to its own like without reading, and will do so for ever.
      if (!reduce(RuleId(action.number)) || stack_.size() > height + parser_.states_.size()) return false;
    }
  }

  // In preorder a node comes after its ancestors and all that lies to its left.
  Tree tree() const {
    Tree tree{std::vector<RuleId>(nodes_.size())};
    std::vector<std::size_t> ancestors;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      while (!ancestors.empty() && ancestors.back() > i) ancestors.pop_back();
      tree.rules[nodes_[i].first_node + ancestors.size()] = nodes_[i].rule;
      ancestors.push_back(nodes_[i].first_node);
    }
    return tree;
  }

 private:
  static constexpr std::size_t kStepsBetweenPolls = 4096;

  struct Frame {
    LrStateId state;
    std::size_t first_node = 0;  // of its symbol's subtree
    // How many gotos have left it during one read.
    std::uint32_t read = 0;
    std::uint32_t gotos = 0;
  };
  struct Reduced {
    RuleId rule;
    std::size_t first_node;
  };

  // False if the frame below has taken some goto twice in this read, which only a cycle of rules does.
  bool reduce(RuleId id) {
    const Rule rule = parser_.grammar_.rule(id);
    const std::size_t kept = stack_.size() - rule.body.size();
    const std::size_t first_node = rule.body.empty() ? nodes_.size() : stack_[kept].first_node;
    nodes_.push_back({id, first_node});
    stack_.resize(kept);
    Frame& below = stack_.back();
    const LrState& state = parser_.states_[below.state];
    below.gotos = std::exchange(below.read, reads_) == reads_ ? below.gotos + 1 : 1;
    if (below.gotos > state.gotos.size()) return false;
    stack_.push_back({state.after(rule.head), first_node});
    return true;
  }

  void account() {
    budget_.poll();
    memory_.resize(2 * (nodes_.size() * sizeof(Reduced) + stack_.size() * sizeof(Frame)));
  }

  const PrecedenceParser& parser_;
  Budget& budget_;
  Reservation memory_;
  std::vector<Frame> stack_{{kInitialLrState}};
  std::vector<Reduced> nodes_;  // in postorder
  std::uint32_t reads_ = 0;
  std::size_t steps_ = 0;
};

std::optional<Tree> PrecedenceParser::parse(const Input& input, Budget& budget) const {
  Run run(*this, budget);
  for (const Letter letter : input.letters()) {
    if (letter == kUnknownLetter || !run.read(letter.value)) return std::nullopt;
  }
  return run.read(kEndOfInput.value) ? std::optional(run.tree()) : std::nullopt;
}

Parse parse_by_precedence(const PrecedenceParser& parser, const Input& input, Budget& budget,
                          std::function<Parse()> usual) {
  if (!parser.is_declared()) return usual();
  if (std::optional<Tree> tree = parser.parse(input, budget)) {
    budget.log("the LALR(1) automaton gives the first tree, because the grammar declares precedence");
    return {.verdict = {.accepted = true},
            .trees = std::make_unique<PickedTreeFirst>(std::move(*tree), std::move(usual))};
  }
  Parse parse = usual();
  if (parse.verdict.accepted) {
    parse.note =
        "with its precedence, the grammar's LALR(1) parser rejects this input, so trees come in the usual order";
  }
  return parse;
}

}  // namespace cyk
