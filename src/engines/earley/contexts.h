// Contexts: what Earley's method knows by an item's origin, kept by content instead of by position.
//
// The context of a symbol that begins at some position is the set of items there that it can serve: those that await
// it, or something that it can stand first in. Equal sets are one context, wherever they arose. That merges the
// readings of a locally ambiguous stretch, and makes the parser's states recur, so that its steps can be cached.
#pragma once

#include <array>
#include <compare>
#include <span>
#include <vector>

#include "base/large_vector.h"
#include "engines/earley/corner_grammar.h"

namespace cyk::earley {

// A context is newer, and so has a greater id, than those of its items.
using ContextId = Index<struct ContextTag>;
constexpr ContextId kEmptyContext{0};

// A rule whose left child is done. Once `awaited` follows, its head is finished in `context`.
struct Item {
  SymbolId awaited;
  ContextId context;
  BinaryRuleId rule;

  bool operator==(const Item&) const = default;
  std::strong_ordering operator<=>(const Item& other) const {
    return place() != other.place() ? place() <=> other.place() : rule.value <=> other.rule.value;
  }
  std::uint64_t place() const { return std::uint64_t{awaited.value} << 32 | context.value; }
};

// A symbol that ends here, over at least one token, and the context in which it began.
struct Completion {
  SymbolId symbol;
  ContextId context;

  friend auto operator<=>(const Completion&, const Completion&) = default;
};

class Contexts {
 public:
  Contexts(const CornerGrammar& grammar, Meter& meter) : grammar_(&grammar), meter_(&meter) {}

  std::size_t size() const { return headers_.size(); }
  std::size_t bytes() const;

  // Sorted, and valid until the next context is made.
  std::span<const Item> items(ContextId id) const { return {items_.data() + headers_[id].first, headers_[id].count}; }
  std::span<const Item> items_awaiting(ContextId id, SymbolId symbol) const;

  // `sorted` has no repeats, and is not a view of this.
  ContextId intern(std::span<const Item> sorted);

  // The context of `symbol`, if it begins where `id` holds all the items that it could serve.
  ContextId narrow(ContextId id, SymbolId symbol) {
    const Header& header = headers_[id];
    if (header.count != 1) return narrow_several(id, symbol);
    return serves(symbol, items_[header.first]) ? id : kEmptyContext;
  }

  // Drops every context that `roots` do not lead to, and renumbers the rest, in `roots` too.
  void keep_only(std::span<Item> roots);

 private:
  using NarrowingId = Index<struct NarrowingTag>;

  struct Header {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    // The first contexts in which this is the newest that an item names. Deep nesting makes long chains of those,
    // which are thus found beside their parents and never enter the hash table.
    std::array<ContextId, 2> children;
  };
  struct Narrowing {
    Completion question;
    ContextId answer;
  };

  bool serves(SymbolId symbol, const Item& item) const {
    return grammar_->corners(item.awaited, *meter_).contains(symbol);
  }
  ContextId append(std::span<const Item> sorted);
  ContextId narrow_several(ContextId id, SymbolId symbol);
  ContextId select(ContextId id, SymbolId symbol);

  const CornerGrammar* grammar_;
  Meter* meter_;
  IndexVector<ContextId, Header> headers_ = IndexVector<ContextId, Header>(1);
  std::vector<Item> items_;
  HashIndex<ContextId> index_;
  IndexVector<NarrowingId, Narrowing> narrowings_;
  HashIndex<NarrowingId> narrowing_index_;
  std::vector<Item> selected_;
};

// A context of at most this many items is searched from its start.
constexpr std::size_t kFewItems = 8;

inline std::span<const Item> Contexts::items_awaiting(ContextId id, SymbolId symbol) const {
  const std::span<const Item> all = items(id);
  auto first = all.size() > kFewItems ? std::ranges::lower_bound(all, symbol, {}, &Item::awaited) : all.begin();
  while (first != all.end() && first->awaited.value < symbol.value) ++first;
  auto last = first;
  while (last != all.end() && last->awaited == symbol) ++last;
  return {first, last};
}

inline std::uint64_t hash_pair(std::uint32_t high, std::uint32_t low) {
  return hash_mix(std::uint64_t{high} << 32, low);
}

template <class T>
void sort_distinct(std::vector<T>& values) {
  if (values.size() < 2) return;
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <class T>
std::size_t bytes_of(const std::vector<T>& values) {
  return values.capacity() * sizeof(T);
}

}  // namespace cyk::earley
