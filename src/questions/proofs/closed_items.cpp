#include "questions/proofs/closed_items.h"

#include <algorithm>

#include "analysis/symbol_facts.h"

namespace cyk {
namespace {

class ItemCloser {
 public:
  ItemCloser(const Input& input, Budget& budget)
      : alphabet_(input.alphabet()),
        grammar_(alphabet_.grammar()),
        letters_(input.letters()),
        budget_(budget),
        memory_(budget, 0, "the certificate"),
        nullable_(nullable_symbols(grammar_)),
        predicted_until_(grammar_.symbol_count()) {}

  void run(const std::function<void(const ClosedItem&)>& visit) {
    predict(grammar_.start());
    while (!column_.empty()) {
      for (std::size_t done = 0; done < column_.size();) infer_from(column_[ColumnItemId(done++)]);
      std::ranges::for_each(column_, std::cref(visit));
      next_column();
    }
  }

 private:
  using ColumnItemId = Index<struct ColumnItemTag>;
  struct Waiter {
    SymbolId symbol;
    ClosedItem item;
  };

  void infer_from(ClosedItem item) {
    budget_.poll();
    const Rule rule = grammar_.rule(item.rule);
    if (item.dot == rule.body.size()) {
      if (item.origin != position_) complete(rule.head, item.origin);
      return;
    }
    const SymbolId next = rule.body[item.dot];
    if (grammar_.is_terminal(next)) {
      if (position_ < letters_.size() && alphabet_.matches(letters_[position_], next)) scanned_.push_back(item);
      return;
    }
    waiters_.push_back({next, item});
    predict(next);
    // This stands for every completion over an empty span.
    if (nullable_[next]) advance(item);
  }

  void predict(SymbolId nonterminal) {
    if (std::exchange(predicted_until_[nonterminal], position_ + 1) > position_) return;
    for (const RuleId rule : grammar_.rules_of(nonterminal)) column_.push_back({rule, 0, position_, position_});
  }

  void complete(SymbolId head, Position origin) {
    const auto waiting =
        std::ranges::equal_range(waiters_.begin() + first_waiter_[origin], waiters_.begin() + first_waiter_[origin + 1],
                                 head, {}, &Waiter::symbol);
    for (const Waiter& waiter : waiting) advance(waiter.item);
  }

  void advance(const ClosedItem& from) {
    const ClosedItem item{from.rule, from.dot + 1, from.origin, position_};
    const std::uint64_t hash = hash_mix(hash_mix(item.rule.value, std::uint64_t{item.dot} << 32), item.origin);
    const ColumnItemId fresh(column_.size());
    if (known_.intern(hash, fresh, [&](ColumnItemId id) { return column_[id] == item; }) == fresh) column_.add(item);
  }

  void next_column() {
    std::ranges::stable_sort(waiters_.begin() + first_waiter_.back(), waiters_.end(), {}, &Waiter::symbol);
    first_waiter_.push_back(std::ssize(waiters_));
    memory_.resize(2 * waiters_.size() * sizeof(Waiter) + known_.bytes() + column_.capacity() * sizeof(ClosedItem));
    ++position_;
    column_.clear();
    known_ = {};
    for (const ClosedItem& item : scanned_) advance(item);
    scanned_.clear();
  }

  const Alphabet& alphabet_;
  const Grammar& grammar_;
  std::span<const Letter> letters_;
  Budget& budget_;
  Reservation memory_;
  SymbolSet nullable_;
  IndexVector<SymbolId, Position> predicted_until_;
  Position position_ = 0;
  IndexVector<ColumnItemId, ClosedItem> column_;
  HashIndex<ColumnItemId> known_;
  std::vector<ClosedItem> scanned_;
  // The items that wait for a nonterminal, by position and then by that nonterminal.
  std::vector<Waiter> waiters_;
  std::vector<std::ptrdiff_t> first_waiter_{0};
};

}  // namespace

void for_each_closed_item(const Input& input, Budget& budget, const std::function<void(const ClosedItem&)>& visit) {
  ItemCloser(input, budget).run(visit);
}

}  // namespace cyk
