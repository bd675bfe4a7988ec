#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"

namespace shipshape {

/// Where a cache's entries are kept, by relative paths. Any thread may call either function, which throws on failure.
struct CacheBackend {
    std::string name;  ///< For messages. Empty when nothing is kept.
    std::function<std::optional<Blob>(const std::string& path)> read;
    std::function<void(const std::string& path, ByteView bytes)> write;
};

/// Each entry is one file, written atomically, whose time says when it was last used. An empty `folder` keeps nothing.
CacheBackend folder_cache(const Path& folder);

/// Results of jobs, by the hash of all that went into them. Each entry has its own checksum: builds can share a cache
/// at once, and a damaged entry is only a miss.
class Cache {
public:
    explicit Cache(CacheBackend backend) : backend_(std::move(backend)) {}
    explicit Cache(const Path& folder) : Cache(folder_cache(folder)) {}

    // A backend that fails slows a build, but does not stop it, and is not asked again.
    [[nodiscard]] std::optional<Blob> get(const std::string& key);
    void put(const std::string& key, ByteView bytes);

    [[nodiscard]] bool is_on() const { return !backend_.name.empty(); }

    /// A warning if the backend has failed. Call it when no job is running.
    [[nodiscard]] Problems warnings() const;

private:
    CacheBackend backend_;
    std::atomic<bool> is_unreadable_ = false;
    std::atomic<bool> is_unwritable_ = false;
    std::once_flag first_failure_;
    std::optional<Problem> failure_;
};

/// Whether `path`, from a cache's folder, is where an entry would be.
bool is_cache_entry(const std::string& path);

/// The start of every key: the kind of job, and the code that does it.
Hasher job_key(std::string_view job);

/// None when the cache is not `wanted`; else the `named` folder, or `shipshape` in `$XDG_CACHE_HOME` or in `~/.cache`.
/// A user with no home has none.
Path chosen_cache_folder(bool wanted, const std::string& named);

}  // namespace shipshape
