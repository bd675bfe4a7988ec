#include "platform/threads.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#ifdef SHIPSHAPE_TSAN
#include <thread>

#include <sanitizer/tsan_interface.h>
#endif

namespace shipshape {
namespace {

/// Tells ThreadSanitizer, which cannot see into oneTBB, that what came before each `give` comes before each `take`.
struct TsanFence {
#ifdef SHIPSHAPE_TSAN
    void give() { __tsan_release(this); }
    void take() { __tsan_acquire(this); }
#else
    void give() {}
    void take() {}
#endif
};

void rethrow_first(const std::vector<std::exception_ptr>& errors) {
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
        return;
    }
    std::vector<std::exception_ptr> errors(count);
    // Jobs start in order, so that callers can put the longest first.
    std::atomic<std::size_t> next = 0;
    TsanFence start;
    TsanFence end;
    const auto take_one = [&](std::size_t /*slot*/) {
        start.take();
        const std::size_t index = next++;
        try {
            work(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
        end.give();
    };
    start.give();
    tbb::parallel_for(std::size_t{0}, count, take_one, tbb::simple_partitioner());
    end.take();
    rethrow_first(errors);
}

void for_each_asset(const std::vector<std::uint64_t>& weights, std::uint64_t budget,
                    const std::function<void(std::size_t)>& work) {
    std::vector<std::exception_ptr> errors(weights.size());
    const int most_running = tbb::this_task_arena::max_concurrency();
    tbb::task_group group;
    std::mutex mutex;
    std::size_t next = 0;
    int running = 0;
    std::uint64_t load = 0;
    std::function<void()> admit;
    TsanFence start;
    TsanFence end;
    const auto run = [&](std::size_t index) {
        start.take();
        try {
            // A thread that waits inside one asset must not open another, or the first would wait for the second.
            tbb::this_task_arena::isolate([&] { work(index); });
        } catch (...) {
            errors[index] = std::current_exception();
        }
        const std::scoped_lock lock(mutex);
        --running;
        load -= weights[index];
        admit();
        end.give();
    };
    admit = [&] {
        for (; next < weights.size() && running < most_running && (running == 0 || load + weights[next] <= budget);
             ++next) {
            ++running;
            load += weights[next];
            group.run([&run, index = next] { run(index); });
        }
    };
    start.give();
    {
        const std::scoped_lock lock(mutex);
        admit();
    }
    group.wait();
    end.take();
    rethrow_first(errors);
}

void for_each_asset(std::size_t count, const std::function<void(std::size_t)>& work) {
    for_each_asset(std::vector<std::uint64_t>(count), 0, work);
}

void in_parallel(const std::vector<std::function<void()>>& jobs) {
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i](); });
}

void for_each_concurrently(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr std::size_t concurrency = 16;
    std::atomic<std::size_t> next = 0;
    std::once_flag failed;
    std::exception_ptr error;
    const auto take_jobs = [&] {
        try {
            for (std::size_t i = next++; i < count; i = next++) work(i);
        } catch (...) {
            next = count;
            std::call_once(failed, [&] { error = std::current_exception(); });
        }
    };
    {
        std::vector<std::jthread> threads;
        while (threads.size() < std::min(count, concurrency)) threads.emplace_back(take_jobs);
    }
    if (error) std::rethrow_exception(error);
}

void run_isolated(const std::function<void()>& work) {
    tbb::this_task_arena::isolate(work);
}

void with_threads(int threads, const std::function<void()>& work) {
    const int count = threads > 0 ? threads : tbb::info::default_concurrency();
    const tbb::global_control ceiling(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(count));
    tbb::task_arena(count).execute(work);
}

}  // namespace shipshape
