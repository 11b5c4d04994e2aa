#include "questions/proofs/inclusion.h"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <map>

namespace cyk::questions {
namespace {

// A symbol of the outer grammar, or a piece of one of its right sides.
using Phrase = Index<struct PhraseTag>;
// Ascending.
using Type = std::vector<Phrase>;

// Of a longer right side, only the prefixes are phrases.
constexpr std::size_t kLongestBodyInPieces = 10;

// Parses with types in place of tokens.
class TypeParser {
 public:
  TypeParser(const Language& outer, Effort& effort) : effort_(effort) {
    const Grammar& grammar = outer.grammar();
    Groups<SharedLetter, Phrase>::Pairs terminals;
    for (const SymbolId symbol : grammar.symbols()) {
      const Phrase phrase = nullable_.add(outer.form().is_nullable(symbol));
      for (const SharedLetter letter : outer.letters(symbol)) terminals.emplace_back(letter, phrase);
    }
    for (const RuleId id : grammar.rules()) {
      const Rule rule = grammar.rule(id);
      if (!rule.body.empty()) step_list_.emplace_back(add_body(rule.body), Phrase(rule.head.value));
    }
    terminals_ = {outer.vocabulary().size(), terminals};
    parents_ = {nullable_.size(), step_list_};
    joins_ = {nullable_.size(), join_list_};
    in_right_.resize(nullable_.size());
    in_result_.resize(nullable_.size());
  }

  Type of_letter(SharedLetter letter) { return close({terminals_[letter].begin(), terminals_[letter].end()}); }

  // The type of the words that are made of one word of each type.
  Type of_sequence(std::span<const Type* const> types) {
    const std::size_t count = types.size();
    if (count == 0) return of_empty_word();
    effort_.spend(30 * std::uint64_t{count} * count);
    std::vector<Type> table(count * count);  // by first and last
    for (std::size_t last = 0; last < count; ++last) {
      table[last * count + last] = *types[last];
      for (std::size_t first = last; first-- > 0;) {
        Type joined;
        for (std::size_t split = first; split < last; ++split) {
          join(table[first * count + split], table[(split + 1) * count + last], joined);
        }
        table[first * count + last] = close(std::move(joined));
      }
    }
    return std::move(table[count - 1]);
  }

 private:
  struct Join {
    Phrase right;
    Phrase whole;
  };

  Phrase add_body(std::span<const SymbolId> body) {
    if (body.size() > kLongestBodyInPieces) {
      Phrase prefix(body.front().value);
      for (const SymbolId symbol : body.subspan(1)) prefix = extend(prefix, symbol).first;
      return prefix;
    }
    std::array<std::array<Phrase, kLongestBodyInPieces>, kLongestBodyInPieces> pieces;  // by first and last
    for (std::size_t last = 0; last < body.size(); ++last) {
      pieces[last][last] = Phrase(body[last].value);
      for (std::size_t first = last; first-- > 0;) {
        const auto [piece, fresh] = extend(pieces[first][last - 1], body[last]);
        pieces[first][last] = piece;
        for (std::size_t split = first; fresh && split + 1 < last; ++split) {
          add_join(pieces[first][split], pieces[split + 1][last], piece);
        }
      }
    }
    return pieces[0][body.size() - 1];
  }

  // The phrase with one more symbol, and whether it is new.
  std::pair<Phrase, bool> extend(Phrase prefix, SymbolId symbol) {
    effort_.spend(200);
    const Phrase last(symbol.value);
    const auto [entry, fresh] = extensions_.try_emplace({prefix, last}, nullable_.size());
    if (fresh) add_join(prefix, last, nullable_.add(nullable_[prefix] && nullable_[last]));
    return {entry->second, fresh};
  }

  void add_join(Phrase left, Phrase right, Phrase whole) {
    join_list_.emplace_back(left, Join{right, whole});
    if (nullable_[left]) step_list_.emplace_back(right, whole);
    if (nullable_[right]) step_list_.emplace_back(left, whole);
  }

  Type of_empty_word() const {
    effort_.spend(nullable_.size());
    Type type;
    for (const Phrase phrase : nullable_.ids()) {
      if (nullable_[phrase]) type.push_back(phrase);
    }
    return type;
  }

  void join(const Type& left, const Type& right, Type& joined) {
    std::uint64_t steps = 5;
    if (!left.empty() && !right.empty()) {
      ++stamp_;
      steps += right.size();
      for (const Phrase phrase : right) in_right_[phrase] = stamp_;
      for (const Phrase phrase : left) {
        steps += 3 + 2 * joins_[phrase].size();
        for (const Join& next : joins_[phrase]) {
          if (in_right_[next.right] == stamp_) joined.push_back(next.whole);
        }
      }
    }
    effort_.spend(steps);
  }

  // Adds the phrases that derive one of these.
  Type close(Type pending) {
    ++stamp_;
    Type type;
    while (!pending.empty()) {
      const Phrase phrase = pending.back();
      pending.pop_back();
      effort_.spend(15);
      if (std::exchange(in_result_[phrase], stamp_) == stamp_) continue;
      type.push_back(phrase);
      pending.insert(pending.end(), parents_[phrase].begin(), parents_[phrase].end());
    }
    std::ranges::sort(type);
    return type;
  }

  Effort& effort_;
  IndexVector<Phrase, bool> nullable_;
  std::map<std::pair<Phrase, Phrase>, Phrase> extensions_;
  Groups<Phrase, Phrase>::Pairs step_list_;
  Groups<Phrase, Join>::Pairs join_list_;
  Groups<SharedLetter, Phrase> terminals_;
  Groups<Phrase, Phrase> parents_;  // by unit steps
  Groups<Phrase, Join> joins_;      // by the left phrase
  IndexVector<Phrase, std::uint64_t> in_right_;
  IndexVector<Phrase, std::uint64_t> in_result_;
  std::uint64_t stamp_ = 0;
};

// A finer proof sees more and costs more.
struct Fineness {
  std::size_t most_types;    // a symbol that has more keeps only what they have in common
  bool leaves_out_nullable;  // instead of giving the empty word a type, try each rule with and without the symbol
};

class InclusionProof {
 public:
  InclusionProof(const Language& inner, Phrase goal, TypeParser& parser, Fineness fineness, Effort& effort)
      : inner_(inner),
        grammar_(inner.grammar()),
        goal_(goal),
        parser_(parser),
        fineness_(fineness),
        effort_(effort),
        types_(grammar_.symbol_count()),
        uses_(inner.find_uses()),
        is_waiting_(grammar_.rule_count(), true) {
    for (const RuleId id : grammar_.rules()) waiting_.push_back(id);
  }

  bool succeeds() {
    for (const SymbolId symbol : grammar_.symbols()) {
      if (uses_[symbol].empty()) continue;
      for (const SharedLetter letter : inner_.letters(symbol)) add(symbol, parser_.of_letter(letter));
    }
    for (; !waiting_.empty() && !failed_; waiting_.pop_front()) {
      is_waiting_[waiting_.front()] = false;
      const Rule rule = grammar_.rule(waiting_.front());
      for (Type& type : types_of_body(rule.body)) add(rule.head, std::move(type));
    }
    return !failed_;
  }

 private:
  // One for each way to give each symbol one of its types or to leave it out.
  std::vector<Type> types_of_body(std::span<const SymbolId> body) {
    effort_.spend(50 + 5 * body.size());
    std::vector<std::size_t> options;
    for (const SymbolId symbol : body) {
      options.push_back(types_[symbol].size() + (fineness_.leaves_out_nullable && inner_.form().is_nullable(symbol)));
      if (options.back() == 0) return {};
    }
    std::vector<Type> found;
    std::vector<std::size_t> chosen(body.size());
    for (bool more = true; more;) {
      std::vector<const Type*> sequence;
      for (std::size_t i = 0; i < body.size(); ++i) {
        if (chosen[i] < types_[body[i]].size()) sequence.push_back(&types_[body[i]][chosen[i]]);
      }
      if (!sequence.empty() || !fineness_.leaves_out_nullable) keep_least(found, parser_.of_sequence(sequence));
      std::size_t i = 0;
      for (; i < body.size() && ++chosen[i] == options[i]; ++i) chosen[i] = 0;
      more = i < body.size() && (found.empty() || !found.front().empty());
    }
    return found;
  }

  // A type within another says less, and so covers its words too. Says whether `types` changed.
  bool keep_least(std::vector<Type>& types, Type type) {
    effort_.spend(20 + types.size() * (5 + type.size()));
    if (std::ranges::any_of(types, [&](const Type& known) { return std::ranges::includes(type, known); })) return false;
    std::erase_if(types, [&](const Type& known) { return std::ranges::includes(known, type); });
    types.push_back(std::move(type));
    while (types.size() > fineness_.most_types) merge_last_with_nearest(types);
    return true;
  }

  void merge_last_with_nearest(std::vector<Type>& types) {
    const Type last = std::move(types.back());
    types.pop_back();
    effort_.spend(types.size() * (40 + 2 * last.size()));
    Type most_common;
    for (const Type& known : types) {
      Type common;
      std::ranges::set_intersection(known, last, std::back_inserter(common));
      if (common.size() > most_common.size()) most_common = std::move(common);
    }
    std::erase_if(types, [&](const Type& known) { return std::ranges::includes(known, most_common); });
    types.push_back(std::move(most_common));
  }

  void add(SymbolId symbol, Type type) {
    if (!keep_least(types_[symbol], std::move(type))) return;
    const Type& newest = types_[symbol].back();
    if (newest.empty() || (symbol == grammar_.start() && !std::ranges::binary_search(newest, goal_))) failed_ = true;
    effort_.spend(2 * uses_[symbol].size());
    for (const auto [rule, position] : uses_[symbol]) {
      if (!is_waiting_[rule]) waiting_.push_back(rule);
      is_waiting_[rule] = true;
    }
  }

  const Language& inner_;
  const Grammar& grammar_;
  Phrase goal_;
  TypeParser& parser_;
  Fineness fineness_;
  Effort& effort_;
  IndexVector<SymbolId, std::vector<Type>> types_;
  Groups<SymbolId, ShortestContexts::Use> uses_;
  std::deque<RuleId> waiting_;
  IndexVector<RuleId, bool> is_waiting_;
  bool failed_ = false;
};

}  // namespace

bool prove_inclusion(const Language& inner, const Language& outer, Effort& effort) {
  const SymbolId goal = outer.grammar().start();
  if (inner.form().is_nullable(inner.grammar().start()) && !outer.form().is_nullable(goal)) return false;
  TypeParser parser(outer, effort);
  for (const Fineness fineness : {Fineness{1, false}, Fineness{1, true}, Fineness{4, true}, Fineness{32, true}}) {
    if (InclusionProof(inner, Phrase(goal.value), parser, fineness, effort).succeeds()) return true;
  }
  return false;
}

}  // namespace cyk::questions
