#include "platform/threads.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <utility>

#include "platform/system.h"

namespace shipshape {
namespace {

/// The calls of one `parallel_for`. They start in order, so that callers can put the longest first.
struct Batch {
    const std::function<void(std::size_t)>& work;
    std::size_t count = 0;
    std::span<const std::uint64_t> weights;  ///< Empty for calls that weigh nothing.
    std::uint64_t budget = 0;

    const Batch* parent = nullptr;  ///< One of whose calls began this batch.
    std::size_t started = 0;
    std::size_t ended = 0;
    std::uint64_t load = 0;
    std::size_t first_failure = SIZE_MAX;
    std::exception_ptr error;

    [[nodiscard]] std::uint64_t weight(std::size_t index) const { return weights.empty() ? 0 : weights[index]; }
    [[nodiscard]] bool can_start() const { return started == ended || load + weight(started) <= budget; }

    [[nodiscard]] bool is_within(const Batch* other) const {
        return other == nullptr || other == this || (parent != nullptr && parent->is_within(other));
    }
};

class Pool;

/// What this thread is working for.
struct Employment {
    Pool* pool = nullptr;
    const Batch* batch = nullptr;
};

Employment& employment() {
    thread_local Employment own;
    return own;
}

/// Its threads start when there is first work for them. The thread that calls it counts as one.
class Pool {
public:
    explicit Pool(int size) : size_(size) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        std::unique_lock lock(mutex_);
        is_closing_ = true;
        changed_.notify_all();
        lock.unlock();
        threads_.clear();
    }

    static Pool& current() {
        // It is never destroyed, since other threads may be using it when the program ends.
        static Pool& shared = *std::make_unique<Pool>(core_count()).release();
        return employment().pool != nullptr ? *employment().pool : shared;
    }

    void enter(const std::function<void()>& work) {
        const auto restore = [before = employment()](Employment* own) { *own = before; };
        const std::unique_ptr<Employment, decltype(restore)> scope(&employment(), restore);
        employment() = {this, nullptr};
        work();
    }

    void run(Batch batch) {
        batch.parent = employment().batch;
        std::unique_lock lock(mutex_);
        for (std::size_t wanted = batch.count - 1; wanted > idle_ && threads_.size() + 1 < size_; --wanted)
            threads_.push_back(start_thread([this] { serve(); }));
        open_.push_back(&batch);
        changed_.notify_all();
        while (batch.ended < batch.count) {
            if (!work_once(&batch, lock)) changed_.wait(lock);
        }
        if (batch.error) std::rethrow_exception(batch.error);
    }

private:
    void serve() {
        std::unique_lock lock(mutex_);
        while (!is_closing_) {
            if (work_once(nullptr, lock)) continue;
            ++idle_;
            changed_.wait(lock);
            --idle_;
        }
    }

    /// Makes the next call of the oldest batch that is within `scope`, which has the largest calls. False with none.
    bool work_once(const Batch* scope, std::unique_lock<std::mutex>& lock) {
        const auto found =
            std::ranges::find_if(open_, [&](const Batch* open) { return open->can_start() && open->is_within(scope); });
        if (found == open_.end()) return false;
        Batch& batch = **found;
        const std::size_t index = batch.started++;
        batch.load += batch.weight(index);
        if (batch.started == batch.count) open_.erase(found);

        lock.unlock();
        const Employment before = std::exchange(employment(), {this, &batch});
        std::exception_ptr error;
        try {
            batch.work(index);
        } catch (...) {
            error = std::current_exception();
        }
        employment() = before;
        lock.lock();

        if (error && index < batch.first_failure) {
            batch.first_failure = index;
            batch.error = std::move(error);
        }
        batch.load -= batch.weight(index);
        if (++batch.ended == batch.count || !batch.weights.empty()) changed_.notify_all();
        return true;
    }

    std::size_t size_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Batch*> open_;  ///< Those with calls left to start, oldest first.
    std::size_t idle_ = 0;
    bool is_closing_ = false;
    std::vector<std::shared_ptr<void>> threads_;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
    } else if (count > 1) {
        Pool::current().run({.work = work, .count = count});
    }
}

void for_each_asset(const std::vector<std::uint64_t>& weights, std::uint64_t budget,
                    const std::function<void(std::size_t)>& work) {
    if (weights.empty()) return;
    const std::function<void(std::size_t)> work_and_release = [&](std::size_t i) {
        work(i);
        // Pages cost time to get again, so they are kept where the budget has room for them.
        if (weights[i] > budget / 16) release_free_memory();
    };
    Pool::current().run({.work = work_and_release, .count = weights.size(), .weights = weights, .budget = budget});
}

void for_each_asset(std::size_t count, const std::function<void(std::size_t)>& work) {
    parallel_for(count, work);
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
        std::vector<std::shared_ptr<void>> threads;
        while (threads.size() < std::min(count, concurrency)) threads.push_back(start_thread(take_jobs));
    }
    if (error) std::rethrow_exception(error);
}

void with_threads(int threads, const std::function<void()>& work) {
    Pool(threads > 0 ? threads : core_count()).enter(work);
}

}  // namespace shipshape
