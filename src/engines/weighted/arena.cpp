#include "engines/weighted/arena.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/large_vector.h"

namespace cyk {

void RowArena::open_block(std::size_t least) {
  // Small at first, for the many strips of a long, sparse input.
  constexpr std::array<std::size_t, 3> kSmallBlocks{16 << 10, 128 << 10, 1 << 20};
  closed_bytes_ += std::exchange(at_, 0);
  if (open_blocks_ == blocks_.size() || blocks_[open_blocks_].capacity < least) {
    const auto* const small = std::find_if(kSmallBlocks.begin() + std::min(open_blocks_, kSmallBlocks.size()),
                                           kSmallBlocks.end(), [&](std::size_t bytes) { return bytes >= least; });
    const bool huge = small == kSmallBlocks.end();
    const std::size_t capacity = huge ? huge_block_for(least) : *small;
    const std::size_t alignment = huge ? kHugePage : kAlignment;
    auto* const bytes = static_cast<std::byte*>(::operator new(capacity + shadow_, std::align_val_t{alignment}));
    Block block{{bytes, {alignment}}, capacity};
    if (huge) prefer_huge_pages(bytes, capacity + shadow_);
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(open_blocks_), std::move(block));
  }
  base_ = blocks_[open_blocks_].bytes.get();
  capacity_ = blocks_[open_blocks_++].capacity;
}

void RowArena::fill_shadow(double value) {
  for (std::size_t i = 0; i < open_blocks_; ++i) {
    const std::size_t used = i + 1 == open_blocks_ ? at_ : blocks_[i].capacity;
    std::fill_n(reinterpret_cast<double*>(blocks_[i].bytes.get() + shadow_), used / sizeof(double), value);
  }
}

void RowArena::clear() {
  constexpr std::size_t kMostBlocksKept = 34;
  if (blocks_.size() > kMostBlocksKept) blocks_.resize(kMostBlocksKept);
  open_blocks_ = closed_bytes_ = at_ = capacity_ = 0;
  base_ = nullptr;
}

}  // namespace cyk
