#pragma once

#include <memory>
#include <mutex>
#include <stop_token>

#include "base/error.h"
#include "shipshape/build.h"

namespace shipshape {

struct BuilderState {
    bool is_busy = true;
    std::size_t done = 0;  ///< Of the assets of the build that is running.
    std::size_t total = 0;
    std::uint64_t builds = 0;  ///< That have ended.

    // Of the last of those.
    std::string source_stamp;
    Problems errors;
    Problems warnings;
};

/// Once started, it builds on a thread of its own, at once and whenever the sources change. Destroying it waits for a
/// build to end.
class Builder {
public:
    Builder(BuildOptions options, std::function<std::string()> source_stamp,
            std::function<void(const BuildReport&)> on_built);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder() { stop_.request_stop(); }

    void start();
    [[nodiscard]] BuilderState state() const;

private:
    void build_once();
    void update(const std::function<void(BuilderState&)>& change);

    BuildOptions options_;
    std::function<std::string()> source_stamp_;
    std::function<void(const BuildReport&)> on_built_;
    mutable std::mutex mutex_;
    BuilderState state_;
    std::stop_source stop_;
    std::shared_ptr<void> thread_;
};

}  // namespace shipshape
