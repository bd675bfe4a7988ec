#pragma once

#include <string_view>

#include "base/bytes.h"

namespace shipshape {

/// The file's header and the JSON chunk's, which come before the JSON.
constexpr std::size_t glb_json_offset = 20;

struct GlbLengths {
    std::size_t file = 0;
    std::size_t json = 0;
};

/// From the first bytes of a GLB. Refuses anything else, saying what it is instead.
GlbLengths read_glb_lengths(ByteView start);

struct GlbChunks {
    Blob json;
    Blob binary;  ///< Empty when there is none.
};

GlbChunks split_glb(const Blob& file);
Bytes join_glb(std::string_view json, ByteView binary);

}  // namespace shipshape
