// The binary form without its empty words and cycles, and the lengths that each of its parts derives.
//
// A part is a unit component of the binary form: symbols that derive each other, and so the same words. Its words of
// one length come in pieces: a letter, the words of a unit child, or those of a pair at one split. Every piece is made
// of shorter words or of an earlier part, which is what lets a search work on all words of a length at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "questions/language/language.h"

namespace cyk::questions {

using Part = ComponentId;

// For one thread at a time. It refers to the language and the effort.
class SolidForm {
 public:
  struct Pair {
    Part left;
    Part right;
  };

  SolidForm(const Language& language, Effort& effort);

  const Language& language() const { return language_; }
  IndexRange<Part> parts() const { return longest_.ids(); }
  Part part_of(SymbolId symbol) const { return language_.form().unit_components().of[symbol]; }
  Part start() const { return part_of(language_.form().start()); }
  bool accepts_empty_word() const { return language_.form().is_nullable(language_.form().start()); }
  // Its pairs, unit children and letters.
  std::size_t size() const { return pairs_.values().size() + units_.values().size() + letters_.values().size(); }

  // Each is listed once for every way to derive it.
  std::span<const SharedLetter> letters(Part part) const { return letters_[part]; }
  std::span<const Part> units(Part part) const { return units_[part]; }
  std::span<const Pair> pairs(Part part) const { return pairs_[part]; }
  // The length of its longest word; kHugeLength if there is no end to them.
  std::uint64_t longest(Part part) const { return longest_[part]; }

  // Makes the functions below know about words up to that length.
  void reach(std::size_t length);
  // No part has the length 0.
  bool has(Part part, std::size_t length) const { return length < has_[part].size() && has_[part][length] != 0; }
  bool has_sentences(std::size_t length) const { return length == 0 ? accepts_empty_word() : has(start(), length); }
  // Children first.
  std::span<const Part> parts_with(std::size_t length) const { return parts_by_length_[length]; }

  // The lengths of the left child that leave a length which the right child could have, ascending.
  std::span<const std::uint32_t> split_range(Pair pair, std::size_t length) const {
    const std::vector<std::uint32_t>& left = lengths_[pair.left];
    const std::vector<std::uint32_t>& right = lengths_[pair.right];
    if (right.empty() || right.front() >= length) return {};
    const auto first = std::ranges::lower_bound(left, length - std::min<std::size_t>(length, right.back()));
    return {first, std::upper_bound(first, left.end(), length - right.front())};
  }

  // Calls `visit` with the length of the left child at each split.
  template <class Visit>
  void for_each_split(Pair pair, std::size_t length, Visit visit) const {
    const std::span<const std::uint32_t> range = split_range(pair, length);
    effort_.spend(12 + 2 * range.size());
    for (const std::size_t split : range) {
      if (has(pair.right, length - split)) visit(split);
    }
  }

 private:
  void gather_pieces();
  void find_longest();
  bool derives(Part part, std::size_t length) const;

  const Language& language_;
  Effort& effort_;
  Reservation memory_;
  Groups<Part, SharedLetter> letters_;
  Groups<Part, Part> units_;
  Groups<Part, Pair> pairs_;
  IndexVector<Part, std::uint64_t> longest_;
  IndexVector<Part, std::vector<std::uint8_t>> has_;
  IndexVector<Part, std::vector<std::uint32_t>> lengths_;
  std::vector<std::vector<Part>> parts_by_length_{{}};
  std::uint64_t bytes_ = 0;
};

}  // namespace cyk::questions
