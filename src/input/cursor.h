// Cuts a text into tokens, a block at a time, so that a long input needs no memory beyond its text.
//
// A chunk is the text between white space. Over words it is a token, and in textbook notation it may be several.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "input/alphabet.h"
#include "input/textbook_cutter.h"
#include "input/word_cache.h"

namespace cyk {

// The bytes of a token.
struct Extent {
  std::size_t begin;
  std::size_t end;
};

class Cursor {
 public:
  Cursor(const Alphabet& alphabet, std::string_view text) : alphabet_(alphabet), text_(text) {}
  // Over tokens that are cut already.
  Cursor(const Alphabet& alphabet, std::span<const Letter> letters) : alphabet_(alphabet), ready_(letters) {}

  // The next tokens, valid until the next call, and none at the end. Appends their extents if asked.
  std::span<const Letter> next(std::vector<Extent>* extents = nullptr);

 private:
  void cut_characters(std::vector<Extent>* extents);
  void cut_chunks(std::vector<Extent>* extents);
  void cut_textbook_chunk(std::vector<Extent>* extents);

  const Alphabet& alphabet_;
  std::span<const Letter> ready_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t chunk_end_ = 0;  // of the chunk that is being cut
  std::vector<Letter> block_;
  std::vector<std::size_t> bounds_;
  std::vector<TextbookCutter::Cut> cuts_;
  WordCache words_;
};

}  // namespace cyk
