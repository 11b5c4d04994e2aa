#include "engines/cyk/wavefront.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <stdexcept>

namespace cyk::test {
namespace {

TEST(Wavefront, FillsEachBlockOnceAfterItsNeighbours) {
  constexpr std::size_t kSide = 40;
  for (const std::size_t threads : {1, 2, 5}) {
    std::array<std::array<std::atomic<int>, kSide>, kSide> fills{};
    fill_triangle(kSide, threads, [&](std::size_t row, std::size_t column) {
      EXPECT_TRUE(row == column || (fills[row][column - 1] == 1 && fills[row + 1][column] == 1));
      ++fills[row][column];
    });
    for (std::size_t row = 0; row < kSide; ++row) {
      for (std::size_t column = 0; column < kSide; ++column) EXPECT_EQ(fills[row][column], row <= column ? 1 : 0);
    }
  }
}

TEST(Wavefront, WakesWaitingThreadsWhenABlockFails) {
  const auto fail_late = [](std::size_t row, std::size_t column) {
    if (row == 0 && column == 198) throw std::runtime_error("failed");
  };
  EXPECT_THROW(fill_triangle(200, 2, fail_late), std::runtime_error);
}

}  // namespace
}  // namespace cyk::test
