#include "base/budget.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "base/error.h"

namespace cyk {
namespace {

TEST(Budget, ReservationsAddUpAndAreGivenBack) {
  Budget budget({.max_memory = 100});
  {
    Reservation table(budget, 60, "the table");
    EXPECT_THROW(Reservation(budget, 41, "the forest"), Error);
    table.resize(10);
    EXPECT_EQ(budget.available(), 90);
  }
  EXPECT_EQ(budget.available(), 100);
}

// Python can notice Ctrl-C on its main thread alone, and the others must stop too.
TEST(Budget, OneCancellationStopsWhoeverPollsNext) {
  bool thrown = false;
  Budget budget({.watcher = [&thrown](double, double) {
    if (!std::exchange(thrown, true)) throw std::runtime_error("cancelled");
  }});
  EXPECT_THROW(while (!thrown) budget.poll(), std::runtime_error);
  EXPECT_THROW(budget.poll(), std::runtime_error);
}

}  // namespace
}  // namespace cyk
