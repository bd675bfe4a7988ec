#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace shipshape {

/// Calls `work(0)` to `work(count - 1)` on the shared pool. When several throw, the lowest index's exception is the
/// one that leaves, so that messages do not depend on the thread count. A thread that waits here helps only with what
/// these calls have begun, so it may hold a lock.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same for many small calls, which a thread takes in runs of `length`.
inline void parallel_runs(std::size_t count, std::size_t length, const auto& work) {
    parallel_for((count + length - 1) / length, [&](std::size_t run) {
        for (std::size_t i = run * length; i < std::min(count, (run + 1) * length); ++i) work(i);
    });
}

/// Runs unlike jobs side by side, as `parallel_for` does.
void in_parallel(const std::vector<std::function<void()>>& jobs);

/// The same for whole assets, which start in order: at most one for each thread, and while their `weights` add up to
/// no more than `budget`. One that is over it runs alone. A thread with no asset helps with the others'.
void for_each_asset(const std::vector<std::uint64_t>& weights, std::uint64_t budget,
                    const std::function<void(std::size_t)>& work);
void for_each_asset(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(0)` to `work(count - 1)` on many more threads than there are cores, for work that waits on a network.
/// After an exception no more is begun, and the first is rethrown.
void for_each_concurrently(std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs `work` with at most `threads` threads in the pool; 0 means every core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace shipshape
