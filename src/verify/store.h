#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "shipshape/verify.h"

namespace shipshape {

/// As much of a shipped file as was asked for.
struct Fetched {
    Blob bytes;
    std::uint64_t size = 0;  ///< Of the whole file.
};

/// A GLB whose start will be asked for.
struct Wanted {
    std::string path;
    std::uint64_t json_bytes = 0;  ///< As a manifest gives it, which is only a hint; 0 when unknown.
};

/// Where shipped files are read from. Paths are relative, with `/`. Any thread may read from it.
class Store {
public:
    virtual ~Store() = default;

    /// The file's name for messages.
    [[nodiscard]] virtual std::string locate(const std::string& path) const = 0;

    /// Whether reading is dear enough to leave out all but the LODs' JSON.
    [[nodiscard]] virtual bool is_remote() const { return false; }

    /// Empty when there is no such file. Throws when that cannot be told.
    virtual std::optional<Fetched> whole(const std::string& path) = 0;

    /// At least as far as the end of a GLB's JSON chunk.
    virtual std::optional<Fetched> glb_start(const std::string& path) { return whole(path); }

    /// Says beforehand which starts will be read, asset by asset, so that they can be fetched side by side.
    virtual void prefetch(const std::vector<std::vector<Wanted>>& /*assets*/) {}

    /// Adds what reading cost, and what was wrong with the server.
    virtual void report_traffic(VerifyReport& /*report*/) const {}
};

std::unique_ptr<Store> open_folder_store(const std::string& folder);

}  // namespace shipshape
