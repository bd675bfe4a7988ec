#include "platform/threads.h"

#include <atomic>
#include <mutex>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include "base/once_map.h"

namespace shipshape::test {
namespace {

TEST(Threads, MakeEachNestedCallOnceOnNoMoreThreadsThanAsked) {
    for (const int count : {1, 3, 8}) {
        std::vector<std::atomic<int>> calls(1000);
        std::mutex mutex;
        std::set<std::thread::id> threads;
        with_threads(count, [&] {
            parallel_for(20, [&](std::size_t outer) {
                parallel_for(50, [&](std::size_t inner) {
                    ++calls[(50 * outer) + inner];
                    const std::scoped_lock lock(mutex);
                    threads.insert(std::this_thread::get_id());
                });
            });
        });
        EXPECT_EQ(std::ranges::count_if(calls, [](const auto& made) { return made == 1; }), 1000);
        EXPECT_LE(threads.size(), count);
    }
}

TEST(Threads, ThrowWhatTheLowestIndexThrew) {
    const auto work = [](std::size_t i) {
        if (i % 7 == 3) throw std::runtime_error(std::to_string(i));
    };
    EXPECT_THAT([&] { with_threads(4, [&] { parallel_for(200, work); }); },
                testing::ThrowsMessage<std::runtime_error>(testing::StrEq("3")));
}

TEST(Threads, NeverTakeUpOuterWorkWhileHoldingALock) {
    OnceMap<std::size_t, int> sums;
    std::atomic<int> total = 0;
    with_threads(4, [&] {
        parallel_for(300, [&](std::size_t i) {
            total += sums.get(i / 10, [] {
                std::atomic<int> sum = 0;
                parallel_for(16, [&](std::size_t /*index*/) { std::this_thread::yield(), ++sum; });
                return sum.load();
            });
        });
    });
    EXPECT_EQ(total, 300 * 16);
}

TEST(Threads, KeepOpenAssetsWithinTheBudgetAndRunOneThatIsOverItAlone) {
    const std::vector<std::uint64_t> weights{30, 4, 4, 4, 4, 12, 1, 1, 9, 9};
    std::atomic<std::uint64_t> load = 0;
    with_threads(6, [&] {
        for_each_asset(weights, 10, [&](std::size_t i) {
            EXPECT_LE(load += weights[i], std::max<std::uint64_t>(10, weights[i]));
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            load -= weights[i];
        });
    });
}

}  // namespace
}  // namespace shipshape::test
