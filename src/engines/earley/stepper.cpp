#include "engines/earley/stepper.h"

#include <bit>
#include <iterator>

namespace cyk::earley {
namespace {

constexpr std::size_t kManyUses = 256;
constexpr std::size_t kManyItems = 256;
// Past the sum of these, a step leaves its items as they are, since each might climb through the whole grammar.
constexpr std::size_t kMostTailsInStep = 1 << 16;
constexpr std::size_t kMostTailsPerSymbol = 4;

// Field by field: an item that is first put together on the stack stalls the processor when it is copied.
void add_to(std::vector<Item>& items, SymbolId awaited, ContextId context, BinaryRuleId rule) {
  Item& item = items.emplace_back();
  item.awaited = awaited;
  item.context = context;
  item.rule = rule;
}

}  // namespace

std::size_t Stepper::bytes() const {
  return grammar_.row_bytes() + contexts_.bytes() + completions_.bytes() + distinct_items_.bytes() +
         bytes_of(recursive_items_) + bytes_of(items_) + first_chain_.bytes() + chains_.bytes();
}

Item Stepper::first_item() {
  const Item whole_input{grammar_.top(), kEmptyContext, {}};
  return {grammar_.begin_marker(), contexts_.intern({&whole_input, 1}), {}};
}

// A symbol may begin thousands of rules where its context wants a handful. Valid until the next call.
std::span<const Use> Stepper::uses_within_reach(Completion completion) {
  const std::span<const Use> uses = grammar_.uses(completion.symbol);
  const std::span<const Item> items = contexts_.entries(completion.context);
  if (items.empty() || items.front().awaited != items.back().awaited) return uses;
  const std::span<const SymbolId> heads = grammar_.corners(items.front().awaited, meter_).list();
  if (heads.empty() || heads.size() * std::bit_width(uses.size()) > uses.size()) return uses;
  few_uses_.clear();
  for (const SymbolId head : heads) {
    std::ranges::copy(std::ranges::equal_range(uses, head, {}, &Use::head), std::back_inserter(few_uses_));
  }
  return few_uses_;
}

// Visits the rules that the completion begins to some purpose, with the context of each head. Unless `viable` is
// null, a rule must await a symbol in it, or none.
template <class Visit>
void Stepper::for_each_use(Completion completion, const SymbolRow* viable, Visit visit) {
  std::span<const Use> uses = grammar_.uses(completion.symbol);
  if (uses.size() > kManyUses) uses = uses_within_reach(completion);
  meter_.add(1 + uses.size());
  for (const Use& use : uses) {
    if (viable != nullptr && use.awaited.valid() && !viable->contains(use.awaited)) continue;
    const ContextId context =
        use.head == completion.symbol ? completion.context : contexts_.narrow(completion.context, use.head);
    if (context != kEmptyContext) visit(use, context);
  }
}

// Under a dense grammar most are repeats, which are quicker to drop than to sort.
inline void Stepper::sort_items(std::vector<Item>& items) {
  if (items.size() > kManyItems) {
    distinct_items_.clear();
    for (const Item& item : items) distinct_items_.insert(item);
    items.assign(distinct_items_.members().begin(), distinct_items_.members().end());
  }
  sort_distinct(items);
}

ContextId Stepper::step(std::vector<Item>& state, Letter letter, Trace* trace) {
  complete(state, &grammar_.starting_with(letter, meter_), trace);
  const std::size_t found = items_.size() + terminal_items_.size();
  meter_.add(found * std::bit_width(found));
  state.swap(terminal_items_);
  sort_items(items_);
  const ContextId here = contexts_.intern_bundled(items_);
  if (here != kEmptyContext) {
    const std::span<const SymbolId> terminals = grammar_.terminals(letter);
    for (const SymbolId terminal : terminals) {
      const ContextId context = terminals.size() == 1 ? here : contexts_.narrow(here, terminal);
      if (context != kEmptyContext) add_to(state, terminal, context, {});
    }
  }
  sort_distinct(state);
  return here;
}

std::vector<SymbolId> Stepper::expected(std::span<const Item> state) {
  complete(state, nullptr, nullptr);
  items_.insert(items_.end(), terminal_items_.begin(), terminal_items_.end());
  std::vector<SymbolId> awaited;
  awaited.reserve(items_.size());
  for (const Item& item : items_) awaited.push_back(item.awaited);
  return grammar_.first_terminals(awaited);
}

// Finds everything that ends with the last token, and leaves the items that result in `items_` and `terminal_items_`.
void Stepper::complete(std::span<const Item> state, const SymbolRow* viable, Trace* trace) {
  completions_.clear();
  items_.clear();
  terminal_items_.clear();
  recursive_items_.clear();
  for (const Item& item : state) {
    completions_.insert({item.rule.valid() ? grammar_.head(item.rule) : item.awaited, item.context});
    if (trace != nullptr && item.rule.valid()) {
      trace->consequences.push_back({item.rule, item.context, {item.awaited}, Role::pair, true});
    }
  }
  for (std::size_t i = 0; i < completions_.size(); ++i) {
    const Completion completion = completions_[i];
    if (purpose_ == Purpose::parsing && grammar_.is_right_recursive(completion.symbol)) {
      if (const Completion end = chain_end(completion); end != completion) {
        completions_.insert(end);
        if (trace != nullptr) trace->skipped.emplace_back(completion, end);
        continue;
      }
    }
    finish_items(completion, trace);
    for_each_use(completion, viable, [&](const Use& use, ContextId context) {
      if (use.awaited.valid()) {
        add_item(use.awaited, context, use.rule);
      } else {
        completions_.insert({use.head, context});
      }
      if (trace == nullptr) return;
      trace->consequences.push_back({use.rule, context, completion, use.role, !use.awaited.valid()});
    });
  }
  if (!recursive_items_.empty()) replace_tails();
}

inline void Stepper::finish_items(Completion completion, Trace* trace) {
  const std::span<const Item> waiting = contexts_.items_awaiting(completion.context, completion.symbol);
  meter_.add(waiting.size());
  for (const Item& item : waiting) completions_.insert({grammar_.head(item.rule), item.context});
  if (trace == nullptr) return;
  if (waiting.size() > kFewItems) {
    trace->wide.push_back(completion);
    return;
  }
  for (const Item& item : waiting) {
    trace->consequences.push_back({item.rule, item.context, completion, Role::pair, true});
  }
}

inline void Stepper::add_item(SymbolId awaited, ContextId context, BinaryRuleId rule) {
  if (purpose_ == Purpose::recognition) rule = grammar_.first_of_head(rule);
  if (purpose_ == Purpose::recognition && grammar_.is_right_recursive(awaited)) {
    add_to(recursive_items_, awaited, context, rule);
  } else {
    add_to(grammar_.is_terminal(awaited) ? terminal_items_ : items_, awaited, context, rule);
  }
}

// An item whose head would do nothing but finish other rules gives way to those.
void Stepper::replace_tails() {
  tails_left_ = kMostTailsInStep + kMostTailsPerSymbol * grammar_.symbol_count();
  sort_items(recursive_items_);
  for (std::span<const Item> rest = recursive_items_; !rest.empty();) {
    const std::size_t alike = std::ranges::upper_bound(rest, rest.front().awaited, {}, &Item::awaited) - rest.begin();
    add_tails(rest.first(alike));
    rest = rest.subspan(alike);
  }
}

// They await the same symbol, so they can share their climb.
void Stepper::add_tails(std::span<const Item> alike) {
  tails_.clear();
  pending_tails_.assign(alike.begin(), alike.end());
  while (!pending_tails_.empty()) {
    const Item tail = pending_tails_.back();
    pending_tails_.pop_back();
    meter_.add(1);
    const Completion head{grammar_.head(tail.rule), tail.context};
    const std::size_t seen = tails_.size();
    tails_.insert(head);
    if (tails_.size() == seen) continue;
    if (tails_left_ == 0 || !grammar_.is_right_recursive(head.symbol) || !only_finishes(head)) {
      add_to(items_, alike.front().awaited, tail.context, grammar_.first_of_head(tail.rule));
      continue;
    }
    --tails_left_;
    for (const Item& above : contexts_.items_awaiting(head.context, head.symbol)) pending_tails_.push_back(above);
    for_each_use(head, nullptr,
                 [&](const Use& use, ContextId context) { pending_tails_.push_back({{}, context, use.rule}); });
  }
}

bool Stepper::only_finishes(Completion completion) {
  return std::ranges::none_of(grammar_.uses(completion.symbol), [&](const Use& use) {
    return use.awaited.valid() && contexts_.narrow(completion.context, use.head) != kEmptyContext;
  });
}

std::optional<Consequence> Stepper::sole_consequence(Completion completion) {
  if (!grammar_.is_right_recursive(completion.symbol)) return std::nullopt;
  const std::span<const Item> waiting = contexts_.items_awaiting(completion.context, completion.symbol);
  std::size_t count = waiting.size();
  Consequence last{};
  if (count == 1) last = {waiting.front().rule, waiting.front().context, completion, Role::pair, true};
  for_each_use(completion, nullptr, [&](const Use& use, ContextId context) {
    ++count;
    last = {use.rule, context, completion, use.role, !use.awaited.valid()};
  });
  // The forest is entered at the start symbol, so no chain goes past that.
  return count == 1 && last.finishes && grammar_.head(last.rule) != grammar_.goal() ? std::optional(last)
                                                                                    : std::nullopt;
}

Completion Stepper::chain_end(Completion completion) {
  const auto remembered = [&](Completion from) {
    ChainId id = from.context.value < first_chain_.size() ? first_chain_[from.context] : ChainId();
    while (id.valid() && chains_[id].symbol != from.symbol) id = chains_[id].next;
    return id;
  };
  climbed_.clear();
  Completion end = completion;
  while (true) {
    if (const ChainId known = remembered(end); known.valid()) {
      end = chains_[known].end;
      break;
    }
    const std::optional<Consequence> next = sole_consequence(end);
    if (!next) break;
    climbed_.push_back(end);
    end = {grammar_.head(next->rule), next->context};
  }
  if (!climbed_.empty()) first_chain_.grow_to(contexts_.size());
  for (const Completion level : climbed_) {
    first_chain_[level.context] = chains_.add({level.symbol, end, first_chain_[level.context]});
  }
  return end;
}

}  // namespace cyk::earley
