#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace shipshape {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
        return;
    }
    std::vector<std::exception_ptr> errors(count);
    // Jobs start in order, so that callers can put the longest first.
    std::atomic<std::size_t> next = 0;
    const auto take_one = [&](std::size_t /*slot*/) {
        const std::size_t index = next++;
        try {
            work(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    };
    // Isolation keeps a waiting thread from opening another asset, so at most one asset a thread is in memory.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, take_one, tbb::simple_partitioner()); });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

void in_parallel(const std::vector<std::function<void()>>& jobs) {
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i](); });
}

void with_threads(int threads, const std::function<void()>& work) {
    const int count = threads > 0 ? threads : tbb::info::default_concurrency();
    const tbb::global_control ceiling(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(count));
    tbb::task_arena(count).execute(work);
}

}  // namespace shipshape
