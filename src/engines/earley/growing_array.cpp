#include "engines/earley/growing_array.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#if defined(__linux__) && !defined(__EMSCRIPTEN__)
#include <sys/mman.h>
#define CYK_MOVES_PAGES
#endif

namespace cyk::earley {
namespace {

// A block of this size or more is mapped, in whole huge pages.
constexpr std::size_t kMappedBytes = std::size_t{2} << 20;
constexpr std::size_t kFewestBlockBytes = 256;

}  // namespace

GrowingBlock::~GrowingBlock() {
#ifdef CYK_MOVES_PAGES
  if (bytes_ >= kMappedBytes) {
    munmap(data_, bytes_);
    return;
  }
#endif
  std::free(data_);
}

void GrowingBlock::grow(std::size_t bytes) {
  bytes = std::max({bytes, kFewestBlockBytes, bytes_ + (bytes_ < kMappedBytes ? bytes_ : bytes_ / 4)});
#ifdef CYK_MOVES_PAGES
  if (bytes >= kMappedBytes) {
    bytes = (bytes + kMappedBytes - 1) / kMappedBytes * kMappedBytes;
    const bool was_mapped = bytes_ >= kMappedBytes;
    void* const mapped = was_mapped ? mremap(data_, bytes_, bytes, MREMAP_MAYMOVE)
                                    : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    if (!was_mapped) {
      // For the whole mapping, since one that is advised in parts cannot be moved.
      madvise(mapped, bytes, MADV_HUGEPAGE);
      if (data_ != nullptr) std::memcpy(mapped, data_, bytes_);
      std::free(data_);
    }
    data_ = mapped;
    bytes_ = bytes;
    return;
  }
#endif
  void* const larger = std::realloc(data_, bytes);
  if (larger == nullptr) throw std::bad_alloc();
  data_ = larger;
  bytes_ = bytes;
}

}  // namespace cyk::earley
