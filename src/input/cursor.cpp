#include "input/cursor.h"

#include <utility>

#include "base/text.h"
#include "input/textbook_cutter.h"

namespace cyk {
namespace {

constexpr std::size_t kBlockTokens = 4096;

}  // namespace

std::span<const Letter> Cursor::next(std::vector<Extent>* extents) {
  if (!ready_.empty()) return std::exchange(ready_, {});
  block_.clear();
  if (alphabet_.tokenization() == Tokenization::words || alphabet_.tokenization() == Tokenization::textbook) {
    cut_pieces(extents);
  } else {
    cut_characters(extents);
  }
  return block_;
}

void Cursor::cut_characters(std::vector<Extent>* extents) {
  const Tokenization tokenization = alphabet_.tokenization();
  while (at_ < text_.size() && block_.size() < kBlockTokens) {
    const std::size_t begin = at_;
    const auto [code_point, size] =
        tokenization == Tokenization::bytes ? Decoded{static_cast<unsigned char>(text_[at_]), 1} : decode(text_, at_);
    at_ += size;
    if (tokenization != Tokenization::characters) {
      block_.push_back(alphabet_.letter_of_code_point(code_point));
    } else if (is_space(code_point)) {
      continue;
    } else {
      block_.push_back(alphabet_.letter_of_word(text_.substr(begin, size)));
    }
    if (extents != nullptr) extents->push_back({begin, at_});
  }
}

void Cursor::cut_pieces(std::vector<Extent>* extents) {
  std::vector<TextbookCutter::Cut> cuts;
  while (block_.size() < kBlockTokens) {
    const std::size_t begin = find_space(text_, at_, false);
    at_ = find_space(text_, begin, true);
    if (begin == at_) return;
    if (alphabet_.tokenization() == Tokenization::words) {
      block_.push_back(alphabet_.letter_of_word(text_.substr(begin, at_ - begin)));
      if (extents != nullptr) extents->push_back({begin, at_});
      continue;
    }
    cuts.clear();
    alphabet_.textbook_cutter().cut_piece(text_, begin, at_, cuts);
    for (const TextbookCutter::Cut& cut : cuts) {
      block_.push_back(alphabet_.letter_of_terminal(cut.terminal));
      if (extents != nullptr) extents->push_back({cut.begin, cut.end});
    }
  }
}

}  // namespace cyk
