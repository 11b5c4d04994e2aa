// A set that is emptied in constant time, and lists its members in the order they came. A member has a `hash()`.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cyk::earley {

template <class T>
class RoundSet {
 public:
  void clear() {
    members_.clear();
    ++round_;
  }

  [[gnu::always_inline]] void insert(T member) {
    Slot& slot = slot_for(member);
    if (slot.round == round_) return;
    slot = {member, round_};
    members_.push_back(member);
    if (members_.size() * 4 > mask_) grow();
  }

  std::size_t size() const { return members_.size(); }
  T operator[](std::size_t i) const { return members_[i]; }
  std::span<const T> members() const { return members_; }
  std::size_t bytes() const { return slots_.size() * sizeof(Slot) + members_.capacity() * sizeof(T); }

 private:
  struct Slot {
    T member;
    std::uint64_t round = 0;
  };

  Slot& slot_for(T member) {
    for (std::size_t at = member.hash() >> 32;; ++at) {
      Slot& slot = slots_[at & mask_];
      if (slot.round != round_ || slot.member == member) return slot;
    }
  }

  [[gnu::noinline]] void grow() {
    slots_.assign(slots_.size() * 2, {});
    mask_ = slots_.size() - 1;
    for (const T member : members_) slot_for(member) = {member, round_};
  }

  std::vector<Slot> slots_ = std::vector<Slot>(128);
  std::size_t mask_ = 127;
  std::vector<T> members_;
  std::uint64_t round_ = 1;
};

}  // namespace cyk::earley
