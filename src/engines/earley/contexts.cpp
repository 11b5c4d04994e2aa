#include "engines/earley/contexts.h"

#include "base/error.h"

namespace cyk::earley {
namespace {

constexpr std::size_t kMaxItems = std::size_t{1} << 31;

}  // namespace

std::size_t Contexts::bytes() const {
  return bytes_of(headers_) + bytes_of(items_) + index_.bytes() + bytes_of(narrowings_) + narrowing_index_.bytes();
}

ContextId Contexts::intern(std::span<const Item> sorted) {
  if (sorted.empty()) return kEmptyContext;
  const auto same = [&](ContextId known) { return std::ranges::equal(items(known), sorted); };
  const ContextId fresh(size());
  meter_->add(sorted.size());

  std::uint32_t newest = 0;
  for (const Item& item : sorted) newest = std::max(newest, item.context.value);
  for (ContextId& child : headers_[ContextId(newest)].children) {
    if (!child.valid()) {
      child = fresh;
      return append(sorted);
    }
    if (same(child)) return child;
  }

  std::uint64_t hash = 0;
  for (const Item& item : sorted) hash = hash_mix(hash + item.rule.value, item.place());
  const ContextId id = index_.intern(hash, fresh, same);
  return id == fresh ? append(sorted) : id;
}

ContextId Contexts::append(std::span<const Item> sorted) {
  if (items_.size() + sorted.size() > kMaxItems) {
    throw Error(Fault::limit, "the earley engine cannot hold more than two billion items");
  }
  const auto first = static_cast<std::uint32_t>(items_.size());
  make_room_for(items_, sorted.size());
  make_room_for(headers_, 1);
  for (const Item& item : sorted) items_.push_back(item);
  Header& header = headers_.emplace_back();
  header.first = first;
  header.count = static_cast<std::uint32_t>(sorted.size());
  return ContextId(size() - 1);
}

ContextId Contexts::narrow_several(ContextId id, SymbolId symbol) {
  if (headers_[id].count <= kFewItems) return select(id, symbol);
  meter_->add(2);
  const Completion question{symbol, id};
  const std::uint64_t hash = hash_pair(symbol.value, id.value);
  const auto same = [&](NarrowingId other) { return narrowings_[other].question == question; };
  if (const NarrowingId known = narrowing_index_.find(hash, same); known.valid()) return narrowings_[known].answer;
  const ContextId answer = select(id, symbol);
  narrowing_index_.intern(hash, narrowings_.add({question, answer}), same);
  return answer;
}

ContextId Contexts::select(ContextId id, SymbolId symbol) {
  selected_.clear();
  meter_->add(headers_[id].count);
  for (const Item& item : items(id)) {
    if (serves(symbol, item)) selected_.push_back(item);
  }
  return selected_.size() == headers_[id].count ? id : intern(selected_);
}

// Ids keep their order, so items stay sorted.
void Contexts::keep_only(std::span<Item> roots) {
  IndexVector<ContextId, ContextId> renumbered(size());
  const auto mark = [&](std::span<const Item> live) {
    for (const Item& item : live) renumbered[item.context] = kEmptyContext;
  };
  const auto renumber = [&](std::span<Item> live) {
    for (Item& item : live) item.context = renumbered[item.context];
  };
  mark(roots);
  for (ContextId id(size() - 1); id != kEmptyContext; --id.value) {
    if (renumbered[id].valid()) mark(items(id));
  }

  Contexts kept(*grammar_, *meter_);
  for (const ContextId id : headers_.ids()) {
    if (!renumbered[id].valid()) continue;
    renumber({items_.data() + headers_[id].first, headers_[id].count});
    renumbered[id] = kept.intern(items(id));
  }
  renumber(roots);
  *this = std::move(kept);
}

}  // namespace cyk::earley
