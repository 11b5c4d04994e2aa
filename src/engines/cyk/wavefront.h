// Shares the blocks of a triangle among threads, each block after the one to its left and the one below it.
#pragma once

#include <cstddef>
#include <functional>

namespace cyk {

// Calls `fill(row, column)` for row ≤ column < side, nearest the diagonal first, and rethrows what it throws. A thread
// waits only for the two blocks that it needs, not for a whole diagonal.
void fill_triangle(std::size_t side, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& fill);

}  // namespace cyk
