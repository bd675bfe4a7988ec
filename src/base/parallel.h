#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace shipshape {

/// Calls `work(0)` to `work(count - 1)` on the shared pool. When several throw, the lowest index's exception is the
/// one that leaves, so that messages do not depend on the thread count.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs unlike jobs side by side, as `parallel_for` does.
void in_parallel(const std::vector<std::function<void()>>& jobs);

/// Runs `work` with at most `threads` threads in the pool; 0 means every core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace shipshape
