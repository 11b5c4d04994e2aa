// Numbers distinct strings in the order in which they are first met, and keeps them in one block.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"

namespace cyk {

template <class Id, class Char = char>
class StringTable {
 public:
  using View = std::basic_string_view<Char>;

  // Finds the string, or adds it.
  Id intern(View text) {
    const Id fresh(size());
    const Id id = index_.intern(hash(text), fresh, equals(text));
    if (id == fresh) starts_.push_back(static_cast<std::uint32_t>(block_.append(text).size()));
    return id;
  }

  // None if it is not there.
  Id find(View text) const { return index_.find(hash(text), equals(text)); }

  // Valid until the next string is added.
  View operator[](Id id) const {
    return {block_.data() + starts_[id.value], starts_[id.value + 1] - starts_[id.value]};
  }
  std::size_t size() const { return starts_.size() - 1; }

 private:
  static std::uint64_t hash(View text) {
    return hash_text({reinterpret_cast<const char*>(text.data()), text.size() * sizeof(Char)});
  }
  auto equals(View text) const {
    return [text, this](Id id) { return (*this)[id] == text; };
  }

  std::basic_string<Char> block_;
  std::vector<std::uint32_t> starts_{0};
  HashIndex<Id> index_;
};

}  // namespace cyk
