#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"

namespace shipshape {

/// As much of a shipped file as was asked for.
struct Fetched {
    Blob bytes;
    std::optional<std::uint64_t> size;  ///< Of the whole file, where that is known.
};

/// Where shipped files are read from. Paths are relative, with `/`. Any thread may call it.
class Store {
public:
    virtual ~Store() = default;

    /// The file's name for messages.
    [[nodiscard]] virtual std::string locate(const std::string& path) const = 0;

    /// Empty when there is no such file. Throws when that cannot be told.
    virtual std::optional<Fetched> whole(const std::string& path) = 0;

    /// At least as far as the end of a GLB's JSON chunk.
    virtual std::optional<Fetched> glb_start(const std::string& path) { return whole(path); }
};

std::unique_ptr<Store> open_folder_store(const std::string& folder);

}  // namespace shipshape
