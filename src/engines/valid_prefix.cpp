// The start symbol is expected at 0. If A is expected at i and A -> B C, then B is expected at i, and C wherever B ends
// from i. Every rule of a binary form derives some word, so a prefix begins a sentence exactly when it is one or some
// terminal is expected at its end. Positions are taken 64 at a time.
#include "engines/valid_prefix.h"

#include <bit>

#include "base/bits.h"

namespace cyk {
namespace {

class Expectations {
 public:
  explicit Expectations(const TableChart& chart)
      : chart_(chart),
        form_(chart.form()),
        words_(chart.length() / 64 + 1),
        memory_(chart.budget(), std::uint64_t{form_.symbol_count()} * (words_ + 2) * 8, "finding the error"),
        positions_(form_.symbol_count() * words_),
        followed_(form_.symbol_count()) {
    positions(form_.start())[0] = 1;
    for (word_ = 0; word_ < words_; ++word_) {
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
  static constexpr std::size_t kRulesBetweenPolls = 1 << 10;

  // From the current word on.
  std::span<std::uint64_t> positions(SymbolId symbol) {
    return std::span(positions_).subspan(symbol.value * words_ + word_, words_ - word_);
  }

  void close_word() {
    queue_.clear();
    for (const SymbolId symbol : form_.symbols()) {
      followed_[symbol] = 0;
      if (positions(symbol)[0] != 0) queue_.push_back(symbol);
    }
    std::uint64_t anywhere = 0;
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const SymbolId symbol = queue_[next];
      const std::uint64_t fresh = positions(symbol)[0] & ~followed_[symbol];
      followed_[symbol] |= fresh;
      anywhere |= fresh;
      for (const BinaryRuleId id : form_.rules_of(symbol)) follow(form_.rule(id), fresh);
    }
    if (anywhere != 0) furthest_ = static_cast<Position>(word_ * 64 + std::bit_width(anywhere) - 1);
  }

  void follow(const BinaryRule& rule, std::uint64_t starts) {
    if (rule.is_empty()) return;
    expect(rule.left, starts);
    if (!rule.is_pair()) return;
    std::uint64_t ends = form_.is_nullable(rule.left) ? starts : 0;
    add_ends(rule.left, starts, {&ends, 1});
    expect(rule.right, ends);
  }

  void expect(SymbolId symbol, std::uint64_t more) {
    std::uint64_t& known = positions(symbol)[0];
    if (known == followed_[symbol] && (more & ~known) != 0) queue_.push_back(symbol);
    known |= more;
  }

  void carry_to_later_words() {
    for (const SymbolId symbol : form_.symbols()) {
      if (followed_[symbol] == 0) continue;
      for (const BinaryRuleId id : form_.rules_of(symbol)) {
        const BinaryRule& rule = form_.rule(id);
        if (rule.is_pair()) add_ends(rule.left, followed_[symbol], positions(rule.right));
      }
    }
  }

  void add_ends(SymbolId symbol, std::uint64_t starts, std::span<std::uint64_t> sum) {
    if (++rules_followed_ % kRulesBetweenPolls == 0) chart_.budget().poll();
    if (word_ + 1 == words_) starts &= ~(std::uint64_t{1} << (chart_.length() % 64));
    if (!form_.is_terminal(symbol)) {
      chart_.add_ends(symbol, word_, starts, sum);
      return;
    }
    for_each_bit({&starts, 1}, [&](std::size_t bit) {
      const auto start = static_cast<Position>(word_ * 64 + bit);
      const std::size_t end = bit + 1;
      if (end < sum.size() * 64 && chart_.derives(symbol, start, start + 1)) {
        sum[end / 64] |= std::uint64_t{1} << (end % 64);
      }
    });
  }

  const TableChart& chart_;
  const BinaryForm& form_;
  std::size_t words_;
  Reservation memory_;
  std::vector<std::uint64_t> positions_;           // for each symbol, the set of positions at which it is expected
  IndexVector<SymbolId, std::uint64_t> followed_;  // those of the current word whose consequences have been drawn
  std::vector<SymbolId> queue_;
  std::size_t word_ = 0;
  std::size_t rules_followed_ = 0;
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
