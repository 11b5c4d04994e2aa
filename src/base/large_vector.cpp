#include "base/large_vector.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cyk {

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace cyk
