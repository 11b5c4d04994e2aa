// Interning: an open-addressed table from hashes to the ids of things that the caller stores.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace cyk {

constexpr std::uint64_t hash_mix(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t product = (seed ^ value) * 0x9E3779B97F4A7C15U;
  return (product ^ (product >> 32)) * 0xD6E8FEB86659FD93U;
}

inline std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  std::uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    hash = hash_mix(hash, word);
  }
  for (const char byte : text) word = word << 8 | static_cast<unsigned char>(byte);
  return hash_mix(hash, word);
}

template <class Id>
class HashIndex {
 public:
  // The id for which `same(id)` holds, or none.
  template <class Same>
  Id find(std::uint64_t hash, Same same) const {
    return slots_[probe(hash, same)].id;
  }

  // The id for which `same(id)` holds, or else `fresh`, which is then recorded.
  template <class Same>
  Id intern(std::uint64_t hash, Id fresh, Same same) {
    Slot& slot = slots_[probe(hash, same)];
    if (slot.id.valid()) return slot.id;
    slot = {fingerprint(hash), fresh};
    if (++size_ * 2 > slots_.size()) rehash(slots_.size() * 2);
    return fresh;
  }

  void reserve(std::size_t count) {
    std::size_t capacity = slots_.size();
    while (capacity < count * 2) capacity *= 2;
    if (capacity > slots_.size()) rehash(capacity);
  }

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    std::uint32_t fingerprint = 0;
    Id id;
  };

  static std::uint32_t fingerprint(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32); }

  template <class Same>
  std::size_t probe(std::uint64_t hash, Same same) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = fingerprint(hash) & mask;
    while (slots_[at].id.valid() && !(slots_[at].fingerprint == fingerprint(hash) && same(slots_[at].id))) {
      at = (at + 1) & mask;
    }
    return at;
  }

  void rehash(std::size_t capacity) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(capacity))) {
      if (slot.id.valid()) slots_[probe(std::uint64_t{slot.fingerprint} << 32, [](Id) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};

}  // namespace cyk
