// What has been found for short nodes. It depends only on their symbols and letters, and those recur in a long input.
#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "grammar/tree.h"

namespace cyk::earley {

struct Phrase {
  std::u32string codes;  // a symbol and then letters; or nothing, for a long node

  Position length() const { return codes.empty() ? 0 : static_cast<Position>(codes.size() - 1); }
};

template <class Value>
class PhraseCache {
 public:
  const Value* find(const Phrase& phrase) const {
    const auto known = values_.find(phrase.codes);
    return known != values_.end() ? &known->second : nullptr;
  }

  void add(const Phrase& phrase, Value value, std::size_t heap_bytes) {
    const std::size_t more = kBytesOfEntry + phrase.codes.size() * sizeof(char32_t) + heap_bytes;
    if (more > kMostBytes) return;
    if (bytes_ + more > kMostBytes) *this = {};
    if (values_.emplace(phrase.codes, std::move(value)).second) bytes_ += more;
  }

  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t kBytesOfEntry = 128;
  static constexpr std::size_t kMostBytes = std::size_t{2} << 20;

  std::unordered_map<std::u32string, Value> values_;
  std::size_t bytes_ = 0;
};

}  // namespace cyk::earley
