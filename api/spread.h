// Spreads jobs that each have a budget of their own over threads, so that they can still be cancelled as one.
#pragma once

#include <functional>

#include "base/budget.h"

namespace cyk::v1 {

// Calls `job(i, limits)` for each number below `count`. The first exception stops the other jobs at their next poll,
// and is rethrown. The calling thread goes on watching until the last job ends, since it may be the only one that can
// see a reason to cancel.
void spread(std::size_t count, const Limits& limits, const std::function<void(std::size_t, const Limits&)>& job);

}  // namespace cyk::v1
