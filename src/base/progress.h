#pragma once

#include <functional>
#include <mutex>

namespace shipshape {

/// Counts jobs as they end on any thread, and tells a listener, which may be empty, of one at a time.
class Progress {
public:
    using Listener = std::function<void(std::size_t done, std::size_t total)>;

    Progress(Listener listener, std::size_t total) : listener_(std::move(listener)), total_(total) {}

    void advance() {
        const std::scoped_lock lock(mutex_);
        if (listener_) listener_(++done_, total_);
    }

private:
    Listener listener_;
    std::size_t total_;
    std::size_t done_ = 0;
    std::mutex mutex_;
};

}  // namespace shipshape
