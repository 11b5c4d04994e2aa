// Finds the end of a plain ASCII word eight bytes at a time. Large grammars are little else than long names.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace cyk {

// The first byte from `at` on that is below `kLowest`, is one of `kStops`, or is not ASCII; else the end.
template <char kLowest, char... kStops>
std::size_t skip_plain_bytes(std::string_view text, std::size_t at) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kOnes = 0x0101010101010101U;
  for (std::uint64_t bytes = 0; at + sizeof bytes <= text.size(); at += sizeof bytes) {
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    // A subtraction sets the top bit of the first byte that is too small. Its borrow spoils only later bytes.
    const std::uint64_t stops = ((bytes | (bytes - kOnes * kLowest)) | ... | ((bytes ^ (kOnes * kStops)) - kOnes));
    if (const std::uint64_t tops = stops & (kOnes << 7); tops != 0) return at + std::countr_zero(tops) / 8;
  }
  while (at < text.size() && static_cast<signed char>(text[at]) >= kLowest && ((text[at] != kStops) && ...)) ++at;
  return at;
}

}  // namespace cyk
