#include "questions/search/slices.h"

#include <algorithm>

namespace cyk::questions {

WordSet& Slices::stored(Slice slice) {
  std::vector<WordSet>& by_length = slices_[slice.part];
  if (by_length.size() <= slice.length) by_length.resize(slice.length + 1);
  return by_length[slice.length];
}

// The letters count as one piece. The children are made already.
template <class Visit>
void Slices::for_each_piece(Slice slice, Visit visit) {
  const std::size_t length = slice.length;
  if (length == 1) visit(automata_.of_letters(form_.letters(slice.part)));
  for (const Part child : form_.units(slice.part)) {
    if (form_.has(child, length)) visit(slices_[child][length]);
  }
  for (const SolidForm::Pair pair : form_.pairs(slice.part)) {
    form_.for_each_split(pair, length, [&](std::size_t split) {
      visit(automata_.concatenate(slices_[pair.left][split], slices_[pair.right][length - split]));
    });
  }
}

std::size_t Slices::count_pieces(Slice slice) const {
  std::size_t count = slice.length == 1 ? form_.letters(slice.part).size() : 0;
  for (const Part child : form_.units(slice.part)) count += form_.has(child, slice.length);
  for (const SolidForm::Pair pair : form_.pairs(slice.part)) {
    form_.for_each_split(pair, slice.length, [&](std::size_t) { ++count; });
  }
  return count;
}

void Slices::list_missing_children(Slice slice, std::vector<Slice>& missing) {
  const auto need = [&](Slice child) {
    if (!stored(child).valid()) missing.push_back(child);
  };
  for (const Part child : form_.units(slice.part)) {
    if (form_.has(child, slice.length)) need({child, slice.length});
  }
  for (const SolidForm::Pair pair : form_.pairs(slice.part)) {
    form_.for_each_split(pair, slice.length, [&](std::size_t split) {
      need({pair.left, split});
      need({pair.right, slice.length - split});
    });
  }
}

void Slices::make(std::vector<Slice> pending) {
  while (!pending.empty()) {
    const Slice slice = pending.back();
    const std::size_t waiting = pending.size();
    if (!stored(slice).valid()) {
      list_missing_children(slice, pending);
      if (pending.size() > waiting) continue;
      WordSet words = kNoWords;
      for_each_piece(slice, [&](WordSet piece) { words = automata_.unite(words, piece); });
      stored(slice) = words;
    }
    pending.pop_back();
  }
}

WordSet Slices::of(Part part, std::size_t length) {
  if (!form_.has(part, length)) return kNoWords;
  make({{part, length}});
  return stored({part, length});
}

std::optional<Word> Slices::overlap(Part part, std::size_t length) {
  const Slice slice{part, length};
  if (count_pieces(slice) < 2) return std::nullopt;
  if (length == 1) {
    Word letters(form_.letters(part).begin(), form_.letters(part).end());
    std::ranges::sort(letters);
    if (const auto twice = std::ranges::adjacent_find(letters); twice != letters.end()) return Word{*twice};
  }
  std::vector<Slice> children;
  list_missing_children(slice, children);
  make(std::move(children));

  WordSet words = kNoWords;
  WordSet common = kNoWords;
  for_each_piece(slice, [&](WordSet piece) {
    if (common == kNoWords) common = automata_.intersect(words, piece);
    if (common == kNoWords) words = automata_.unite(words, piece);
  });
  if (common != kNoWords) return automata_.first_difference(common, kNoWords);
  stored(slice) = words;
  return std::nullopt;
}

}  // namespace cyk::questions
