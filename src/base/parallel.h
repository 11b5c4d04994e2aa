// The one place where work is spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace cyk {

std::size_t core_count();

// Calls `body` with each number below `count`, on up to `threads` threads, and rethrows what it throws. Each call is
// a task of its own, so make it worth some microseconds. Calls may nest, and then share the threads. In the browser,
// and in the child of a fork whose parent had threads, it is a plain loop.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& body);

}  // namespace cyk
