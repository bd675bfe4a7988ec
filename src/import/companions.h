#pragma once

#include <optional>

#include "base/files.h"
#include "base/hash.h"

namespace shipshape {

/// The files that an FBX or an OBJ names. Those names are paths on its author's machine, and shops convert and rename
/// textures, so each is looked for near the model. Nothing outside the root is read.
class Companions {
public:
    Companions(const Path& model, Path root);

    /// Empty when there is none.
    Path find(const std::string& name, bool is_image);

    /// Reads one, and remembers that the model depends on it.
    Blob read(const Path& path);

    /// The pictures in the model's folder and in any `textures` folder near it.
    std::vector<Path> pictures();

    std::vector<Path> read_paths;
    std::uint64_t read_bytes = 0;
    Hasher read_hash;

private:
    const std::vector<Path>& nearby();

    Path folder_;
    Path root_;
    std::optional<std::vector<Path>> nearby_;
};

}  // namespace shipshape
