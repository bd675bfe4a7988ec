#pragma once

#include <map>
#include <string>

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"

namespace shipshape {

/// The bytes of a model, and of every file that it names: all that is needed to read it, not yet decoded.
struct GltfFile {
    Blob json;
    Blob binary;                            ///< A GLB's own buffer.
    std::map<std::string, Blob> resources;  ///< Files beside it, by their URIs as written.
    std::vector<Path> resource_paths;
    bool is_converted = false;  ///< It was made from another format, or from several files.
    Problems warnings;          ///< What that lost.
    std::uint64_t bytes = 0;    ///< On disk, resources included.

    /// Of a self-contained GLB, `content_hash` of the file. Of a `.gltf`, it ignores how the text is laid out.
    std::string hash;
};

/// Reads a `.glb` or `.gltf`, whatever its extension. Its URIs may reach only files under `root`.
GltfFile open_gltf(const Path& path, const Path& root);

/// For a model that is already in memory, and so may name no other file.
GltfFile open_gltf(const Blob& bytes);

/// The bytes behind a URI of `file`: one of its resources, or a `data:` URI's own.
Blob resolve_uri(const GltfFile& file, const std::string& uri);

}  // namespace shipshape
