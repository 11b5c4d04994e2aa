// One step of Earley's method: from the items that took the last token to those that take the next.
//
// Nothing is predicted. A finished symbol climbs to the rules that it can begin, as far as its context has a use for
// their heads, and only items that can take the next letter are kept. A step costs its completions and their ways:
// at worst the square of the position, and a constant on an LR(k) grammar.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engines/earley/contexts.h"
#include "engines/earley/round_set.h"

namespace cyk::earley {

// What is kept of right recursion. Either way a step does not climb through all its levels.
enum class Purpose {
  recognition,  // nothing: an item is replaced by those that it would finish, so that a long list is a loop
  parsing,      // all: a chain of completions that leaves no choice is skipped, by Leo's rule
};

// `child` takes part in `rule`, whose head began in `context`.
struct Consequence {
  BinaryRuleId rule;
  ContextId context;
  Completion child;
  Role role;
  bool finishes;  // else it leaves an item
};

// How a step came about.
struct Trace {
  std::vector<Consequence> consequences;
  // Completions that finish many items of their contexts. Those are not listed, or a chart would take cubic memory.
  std::vector<Completion> wide;
  // The first and the last completion of each chain that was skipped.
  std::vector<std::pair<Completion, Completion>> skipped;
};

// A state is the sorted items that took the last token. Among them, one without a rule stands for the token itself as
// the beginning of something, in that context. No sentence goes on from an empty state.
class Stepper {
 public:
  Stepper(const CornerGrammar& grammar, Purpose purpose)
      : grammar_(grammar), purpose_(purpose), contexts_(grammar, meter_) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  const CornerGrammar& grammar() const { return grammar_; }
  Contexts& contexts() { return contexts_; }
  Meter& meter() { return meter_; }
  std::size_t bytes() const;

  // The one item of the state before the first token.
  Item first_item();
  // Replaces `state` by the next. Returns the context that holds every item here that awaits a nonterminal.
  ContextId step(std::vector<Item>& state, Letter letter, Trace* trace = nullptr);
  // Those of the last step, but for the ones that it skipped.
  std::span<const Completion> completions() const { return completions_.members(); }
  // The terminals that can follow, ascending.
  std::vector<SymbolId> expected(std::span<const Item> state);
  // How many levels of right recursion parsing has skipped, each counted once.
  std::size_t chain_count() const { return chains_.size(); }
  // What a completion leads to, if it is right-recursive and leads to nothing else whatever follows.
  std::optional<Consequence> sole_consequence(Completion completion);

 private:
  using ChainId = Index<struct ChainTag>;
  // Where the chain from one symbol in one context ends.
  struct Chain {
    SymbolId symbol;
    Completion end;
    ChainId next;  // of the same context
  };

  std::span<const Use> uses_within_reach(Completion completion);
  template <class Visit>
  void for_each_use(Completion completion, const SymbolRow* viable, Visit visit);
  void complete(std::span<const Item> state, const SymbolRow* viable, Trace* trace);
  void finish_items(Completion completion, Trace* trace);
  void add_item(SymbolId awaited, ContextId context, BinaryRuleId rule);
  void sort_items(std::vector<Item>& items);
  void replace_tails();
  void add_tails(std::span<const Item> alike);
  bool only_finishes(Completion completion);
  Completion chain_end(Completion completion);

  const CornerGrammar& grammar_;
  Purpose purpose_;
  Meter meter_;
  Contexts contexts_;
  RoundSet<Completion> completions_;
  std::vector<Item> items_;  // that await a nonterminal
  std::vector<Item> terminal_items_;
  std::vector<Use> few_uses_;
  RoundSet<Item> distinct_items_;

  std::vector<Item> recursive_items_;  // for recognition, those that await a right-recursive symbol
  RoundSet<Completion> tails_;
  std::vector<Item> pending_tails_;
  std::size_t tails_left_ = 0;  // in this step
  GrowingArray<ChainId, ContextId> first_chain_;
  GrowingArray<Chain, ChainId> chains_;
  std::vector<Completion> climbed_;
};

}  // namespace cyk::earley
