#include "input/cursor.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "base/text.h"

namespace cyk {
namespace {

constexpr std::size_t kBlockTokens = 4096;
constexpr std::size_t kWindowBytes = 64;
constexpr std::uint64_t kEachByte = 0x0101010101010101U;
constexpr std::uint64_t kHighBits = kEachByte * 0x80;

std::uint64_t eight_bytes(const char* text) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

// A bit for each byte of a window that is white space; none unless the window is all ASCII.
std::optional<std::uint64_t> ascii_spaces(const char* window) {
  if constexpr (std::endian::native != std::endian::little) return std::nullopt;
  std::uint64_t spaces = 0;
  std::uint64_t all_bytes = 0;
  for (std::size_t i = 0; i < kWindowBytes; i += 8) {
    const std::uint64_t bytes = eight_bytes(window + i);
    const auto at_least = [&](unsigned least) { return bytes + kEachByte * (0x80 - least); };
    const std::uint64_t flags = (at_least('\t') ^ at_least('\r' + 1) ^ at_least(' ') ^ at_least(' ' + 1)) & kHighBits;
    spaces |= (flags * 0x0002040810204081U) >> 56 << i;
    all_bytes |= bytes;
  }
  return (all_bytes & kHighBits) == 0 ? std::optional(spaces) : std::nullopt;
}

// Lists the begin and the end of about a block of chunks, from `at` on, which is not inside one.
void find_chunks(std::string_view text, std::size_t at, std::vector<std::size_t>& bounds) {
  bounds.resize(std::min(2 * kBlockTokens, text.size() - at) + kWindowBytes + 2);
  std::size_t count = 0;
  while (count < 2 * kBlockTokens && at < text.size()) {
    const bool in_chunk = count % 2 != 0;
    const auto spaces = text.size() - at >= kWindowBytes ? ascii_spaces(text.data() + at) : std::nullopt;
    if (!spaces) {
      at = find_space(text, at, in_chunk);
      if (at < text.size()) bounds[count++] = at;
      continue;
    }
    for (std::uint64_t changes = *spaces ^ (*spaces << 1 | (in_chunk ? 0 : 1)); changes != 0; changes &= changes - 1) {
      bounds[count++] = at + std::countr_zero(changes);
    }
    at += kWindowBytes;
  }
  if (count % 2 != 0) bounds[count++] = find_space(text, at, true);
  bounds.resize(count);
}

}  // namespace

std::span<const Letter> Cursor::next(std::vector<Extent>* extents) {
  if (!ready_.empty()) {
    const std::span<const Letter> block = ready_.first(std::min(ready_.size(), kBlockTokens));
    ready_ = ready_.subspan(block.size());
    return block;
  }
  if (alphabet_.tokenization() == Tokenization::words || alphabet_.tokenization() == Tokenization::textbook) {
    cut_chunks(extents);
  } else {
    cut_characters(extents);
  }
  return block_;
}

void Cursor::cut_characters(std::vector<Extent>* extents) {
  const Tokenization tokenization = alphabet_.tokenization();
  const bool skips_ahead = extents == nullptr && tokenization != Tokenization::characters;
  const std::span<const Letter, 256> byte_letters = alphabet_.small_letters();
  block_.resize(std::min(kBlockTokens, text_.size() - at_));
  Letter* out = block_.data();
  Letter* const full = out + block_.size();
  std::size_t at = at_;
  while (at < text_.size() && out != full) {
    if (skips_ahead && full - out >= 8 && text_.size() - at >= 8 && (eight_bytes(text_.data() + at) & kHighBits) == 0) {
      for (const char byte : text_.substr(at, 8)) *out++ = byte_letters[static_cast<unsigned char>(byte)];
      at += 8;
      continue;
    }
    const std::size_t begin = at;
    const auto [code_point, size] =
        tokenization == Tokenization::bytes ? Decoded{static_cast<unsigned char>(text_[at]), 1} : decode(text_, at);
    at += size;
    if (tokenization != Tokenization::characters) {
      *out++ = alphabet_.letter_of_code_point(code_point);
    } else if (is_space(code_point)) {
      continue;
    } else {
      *out++ =
          words_.letter(text_, begin, at, [&] { return alphabet_.letter_of_word(text_.substr(begin, at - begin)); });
    }
    if (extents != nullptr) extents->push_back({begin, at});
  }
  at_ = at;
  block_.resize(out - block_.data());
}

void Cursor::cut_chunks(std::vector<Extent>* extents) {
  block_.clear();
  if (at_ < chunk_end_) cut_textbook_chunk(extents);
  while (block_.empty() && at_ < text_.size()) {
    find_chunks(text_, at_, bounds_);
    for (std::size_t i = 0; i < bounds_.size(); i += 2) {
      const Extent chunk{bounds_[i], bounds_[i + 1]};
      const Letter whole = words_.letter(text_, chunk.begin, chunk.end, [&] {
        return alphabet_.letter_of_word(text_.substr(chunk.begin, chunk.end - chunk.begin));
      });
      if (whole != kUnknownLetter || alphabet_.tokenization() == Tokenization::words) [[likely]] {
        block_.push_back(whole);
        if (extents != nullptr) extents->push_back(chunk);
        continue;
      }
      at_ = chunk.begin;
      chunk_end_ = chunk.end;
      cut_textbook_chunk(extents);
      if (at_ < chunk_end_) return;
    }
    at_ = bounds_.empty() ? text_.size() : bounds_.back();
  }
}

// Of a long chunk, only a block.
void Cursor::cut_textbook_chunk(std::vector<Extent>* extents) {
  cuts_.clear();
  at_ = alphabet_.textbook_cutter().cut(text_.substr(0, chunk_end_), at_, kBlockTokens, cuts_);
  for (const TextbookCutter::Cut& cut : cuts_) {
    block_.push_back(alphabet_.letter_of_terminal(cut.terminal));
    if (extents != nullptr) extents->push_back({cut.begin, cut.end});
  }
}

}  // namespace cyk
