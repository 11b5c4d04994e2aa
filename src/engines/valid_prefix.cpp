// The start symbol is expected at 0. If A is expected at i and A -> B C, then B is expected at i, and C wherever B ends
// from i. Every rule of a binary form derives some word, so a prefix begins a sentence exactly when it is one or some
// terminal is expected at its end. Positions are taken 64 at a time.
#include "engines/valid_prefix.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/bits.h"

namespace cyk {
namespace {

class Expectations {
 public:
  explicit Expectations(const TableChart& chart)
      : chart_(chart),
        form_(chart.form()),
        words_(chart.length() / 64 + 1),
        memory_(chart.budget(), std::uint64_t{form_.symbol_count()} * (words_ * 8 + sizeof(State)),
                "finding the error"),
        positions_(form_.symbol_count() * words_),
        pending_(words_for_bits(form_.symbol_count())),
        steps_(form_.rule_count()) {
    positions(form_.start())[0] = 1;
    for (word_ = 0; word_ < words_; ++word_) {
      open_word();
      close_word();
      if (word_ + 1 < words_) carry_to_later_words();
    }
  }

  bool expected(SymbolId symbol, Position position) const {
    return (positions_[symbol.value * words_ + position / 64] >> (position % 64) & 1) != 0;
  }

  // The last position at which anything is expected.
  Position furthest() const { return furthest_; }

 private:
  static constexpr std::size_t kStepsBetweenPolls = 1 << 12;

  // What a rule does with an expectation of its head. `right` is none if `left` derives nothing from this word.
  struct Step {
    SymbolId left;
    SymbolId right;
  };

  // Of a symbol, within the current word.
  struct State {
    std::uint64_t starts = 0;    // has every position from which it derives some tokens
    std::uint64_t followed = 0;  // the expectations whose consequences have been drawn
    std::uint32_t first_step = 0;
    std::uint32_t last_step = 0;
    std::uint32_t live = 0;  // 1 if it has starts or is nullable
    SymbolId stand_in;
    SymbolId listed_for;  // the last head with a step that begins with it
  };

  // From the current word on.
  std::span<std::uint64_t> positions(SymbolId symbol) {
    return std::span(positions_).subspan(symbol.value * words_ + word_, words_ - word_);
  }

  void open_word() {
    const std::size_t first = word_ * 64;
    const std::size_t tokens = std::min<std::size_t>(64, chart_.length() - first);
    const std::uint64_t before_end = tokens == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << tokens) - 1;
    states_.assign(form_.symbol_count(), State{});
    step_count_ = 0;
    for (std::size_t bit = 0; bit < tokens; ++bit) {
      for (const SymbolId terminal : chart_.alphabet().terminals(chart_.letters()[first + bit])) {
        states_[terminal].starts |= std::uint64_t{1} << bit;
      }
    }
    for (const SymbolId symbol : form_.symbols()) {
      if (!form_.is_terminal(symbol)) states_[symbol].starts = chart_.starts(symbol, word_) & before_end;
      find_stand_in(symbol);
      mark_pending(symbol, positions(symbol)[0]);
    }
  }

  // Sweeps from the last symbol to the first, so that a prefix symbol hears from all its parents before it is followed.
  void close_word() {
    for (bool again = true; std::exchange(again, false);) {
      for (std::size_t i = pending_.size(); i-- > 0;) {
        while (pending_[i] != 0) {
          const std::size_t bit = std::bit_width(pending_[i]) - 1;
          pending_[i] ^= std::uint64_t{1} << bit;
          follow(SymbolId(i * 64 + bit));
          again = true;
        }
      }
    }
  }

  // Under a large grammar most rules die within their first few symbols. A dead prefix symbol whose left child is dead
  // too expects only what that child does. Its child comes before it.
  void find_stand_in(SymbolId symbol) {
    State& state = states_[symbol];
    state.live = state.starts != 0 || form_.is_nullable(symbol);
    state.stand_in = symbol;
    if (!form_.is_prefix(symbol)) return;
    const State& child = states_[form_.rule(*form_.rules_of(symbol).begin()).left];
    state.stand_in.value = (state.live | child.live) != 0 ? symbol.value : child.stand_in.value;
  }

  // A symbol is followed many times, so rules that die alike make one step. No branch here depends on the table.
  void list_steps(SymbolId head) {
    states_[head].first_step = step_count_;
    for (const BinaryRuleId id : form_.rules_of(head)) {
      const BinaryRule& rule = form_.rule(id);
      if (rule.is_empty()) continue;
      const State& left = states_[rule.left];
      steps_[step_count_] = {left.stand_in, SymbolId(rule.right.value | (left.live - 1))};
      step_count_ += left.live | (std::exchange(states_[left.stand_in].listed_for, head) != head);
    }
    states_[head].last_step = step_count_;
  }

  std::span<const Step> steps_of(SymbolId head) const {
    return std::span(steps_).subspan(states_[head].first_step, states_[head].last_step - states_[head].first_step);
  }

  void follow(SymbolId symbol) {
    State& state = states_[symbol];
    if (state.followed == 0) list_steps(symbol);
    const std::uint64_t fresh = positions(symbol)[0] & ~state.followed;
    state.followed |= fresh;
    furthest_ = std::max(furthest_, static_cast<Position>(word_ * 64 + std::bit_width(fresh) - 1));
    for (const auto [left, right] : steps_of(symbol)) {
      expect(left, fresh);
      if (!right.valid()) continue;
      std::uint64_t ends = form_.is_nullable(left) ? fresh : 0;
      add_ends(left, fresh, {&ends, 1});
      expect(right, ends);
    }
  }

  void expect(SymbolId symbol, std::uint64_t more) {
    std::uint64_t& known = positions(symbol)[0];
    mark_pending(symbol, more & ~known);
    known |= more;
  }

  void mark_pending(SymbolId symbol, std::uint64_t fresh) {
    pending_[symbol.value / 64] |= std::uint64_t{fresh != 0} << (symbol.value % 64);
  }

  void carry_to_later_words() {
    for (const SymbolId symbol : form_.symbols()) {
      for (const Step step : steps_of(symbol)) {
        if (step.right.valid()) add_ends(step.left, states_[symbol].followed, positions(step.right));
      }
    }
  }

  void add_ends(SymbolId symbol, std::uint64_t from, std::span<std::uint64_t> sum) {
    from &= states_[symbol].starts;
    if (from == 0) return;
    if (++steps_taken_ % kStepsBetweenPolls == 0) chart_.budget().poll();
    if (form_.is_terminal(symbol)) {
      sum[0] |= from << 1;
      if (sum.size() > 1) sum[1] |= from >> 63;
    } else {
      chart_.add_ends(symbol, word_, from, sum);
    }
  }

  const TableChart& chart_;
  const BinaryForm& form_;
  std::size_t words_;
  Reservation memory_;
  std::vector<std::uint64_t> positions_;  // for each symbol, the set of positions at which it is expected
  std::vector<std::uint64_t> pending_;    // the set of symbols with expectations that are yet to be followed
  std::vector<Step> steps_;
  std::uint32_t step_count_ = 0;
  std::size_t word_ = 0;
  IndexVector<SymbolId, State> states_;
  std::size_t steps_taken_ = 0;
  Position furthest_ = 0;
};

}  // namespace

Verdict find_valid_prefix(const TableChart& chart) {
  const BinaryForm& form = chart.form();
  const Expectations expectations(chart);
  Verdict verdict;
  verdict.valid_prefix = chart.length();
  while (verdict.valid_prefix > expectations.furthest() && !chart.derives(form.start(), 0, verdict.valid_prefix)) {
    --verdict.valid_prefix;
  }
  verdict.end_expected = chart.derives(form.start(), 0, verdict.valid_prefix);
  for (const SymbolId symbol : form.grammar().symbols()) {
    if (form.is_terminal(symbol) && expectations.expected(symbol, verdict.valid_prefix)) {
      verdict.expected.push_back(symbol);
    }
  }
  return verdict;
}

}  // namespace cyk
