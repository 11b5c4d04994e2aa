// The start symbol is expected at 0. If A is expected at i and A -> B C, then B is expected at i, and C wherever B ends
// from i. Every rule of a binary form derives some word, so a prefix begins a sentence exactly when it is one or some
// terminal is expected at its end. Positions are taken 64 at a time.
#include "engines/valid_prefix.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace cyk {
namespace {

class Expectations {
 public:
  explicit Expectations(const TableChart& chart)
      : chart_(chart),
        form_(chart.form()),
        predictions_(chart.grammar().predictions()),
        symbols_(form_.grammar().symbol_count()),
        words_(chart.length() / 64 + 1),
        memory_(chart.budget(), std::uint64_t{symbols_} * (words_ * 8 + sizeof(State)), "finding the error"),
        positions_(symbols_ * words_) {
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
  using StepId = Index<struct StepTag>;

  // A step of some head, whose beginning derives something from the current word.
  struct LiveStep {
    std::uint64_t starts;  // of the beginning's spans; none if this step is for its empty word
    SymbolId beginning;
    SymbolId next;
    StepId earlier;  // of the same head
  };

  // Of a user's symbol, within the current word.
  struct State {
    std::uint64_t followed = 0;  // the expectations whose consequences have been drawn
    std::uint64_t starts = 0;    // of a terminal, while they are gathered
    StepId last_step;
    bool queued = false;
  };

  // From the current word on.
  std::span<std::uint64_t> positions(SymbolId symbol) {
    return std::span(positions_).subspan(symbol.value * words_ + word_, words_ - word_);
  }

  void open_word() {
    states_.assign(symbols_, State{});
    steps_.clear();
    for (const SymbolId symbol : predictions_.nullable) add_steps(symbol, 0);
    const std::size_t first = word_ * 64;
    const std::size_t tokens = std::min<std::size_t>(64, chart_.length() - first);
    add_steps_of_terminals(chart_.letters().subspan(first, tokens));
    const std::uint64_t before_end = tokens == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << tokens) - 1;
    chart_.for_each_starting_symbol(word_, [&](SymbolId symbol, std::uint64_t starts) {
      if ((starts & before_end) != 0) add_steps(symbol, starts & before_end);
    });
    for (const SymbolId symbol : form_.grammar().symbols()) expect(symbol, positions(symbol)[0]);
  }

  void add_steps_of_terminals(std::span<const Letter> letters) {
    for (std::size_t bit = 0; bit < letters.size(); ++bit) {
      for (const SymbolId terminal : chart_.alphabet().terminals(letters[bit])) {
        states_[terminal].starts |= std::uint64_t{1} << bit;
      }
    }
    for (const Letter letter : letters) {
      for (const SymbolId terminal : chart_.alphabet().terminals(letter)) {
        if (const std::uint64_t starts = std::exchange(states_[terminal].starts, 0)) add_steps(terminal, starts);
      }
    }
  }

  void add_steps(SymbolId beginning, std::uint64_t starts) {
    for (const auto [head, next] : predictions_.steps[beginning]) {
      states_[head].last_step = steps_.add({starts, beginning, next, states_[head].last_step});
    }
  }

  void close_word() {
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
    for (std::size_t next = 0; next < queue_.size(); ++next) follow(queue_[next]);
    queue_.clear();
  }

  void follow(SymbolId head) {
    State& state = states_[head];
    const std::uint64_t fresh = positions(head)[0] & ~state.followed;
    state.followed |= fresh;
    state.queued = false;
    furthest_ = std::max(furthest_, static_cast<Position>(word_ * 64 + std::bit_width(fresh) - 1));
    for (const SymbolId first : predictions_.first_symbols[head]) expect(first, fresh);
    for (StepId id = state.last_step; id.valid(); id = steps_[id].earlier) {
      const LiveStep& step = steps_[id];
      std::uint64_t ends = step.starts == 0 ? fresh : 0;
      add_ends(step, fresh, {&ends, 1});
      expect(step.next, ends);
    }
  }

  void expect(SymbolId symbol, std::uint64_t more) {
    State& state = states_[symbol];
    positions(symbol)[0] |= more;
    if ((more & ~state.followed) != 0 && !std::exchange(state.queued, true)) queue_.push_back(symbol);
  }

  void carry_to_later_words() {
    for (const State& state : states_) {
      for (StepId id = state.last_step; id.valid(); id = steps_[id].earlier) {
        add_ends(steps_[id], state.followed, positions(steps_[id].next));
      }
    }
  }

  void add_ends(const LiveStep& step, std::uint64_t from, std::span<std::uint64_t> sum) {
    from &= step.starts;
    if (from == 0) return;
    if (++steps_taken_ % kStepsBetweenPolls == 0) chart_.budget().poll();
    if (form_.is_terminal(step.beginning)) {
      sum[0] |= from << 1;
      if (sum.size() > 1) sum[1] |= from >> 63;
    } else {
      chart_.add_ends(step.beginning, word_, from, sum);
    }
  }

  const TableChart& chart_;
  const BinaryForm& form_;
  const Predictions& predictions_;
  std::size_t symbols_;
  std::size_t words_;
  Reservation memory_;
  std::vector<std::uint64_t> positions_;  // for each user's symbol, the set of positions at which it is expected
  std::size_t word_ = 0;
  IndexVector<SymbolId, State> states_;
  IndexVector<StepId, LiveStep> steps_;
  std::vector<SymbolId> queue_;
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
