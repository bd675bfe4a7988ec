#pragma once

#include "pipeline/lod_stage.h"

namespace shipshape {

struct EncodedLod {
    Blob glb;
    LodReport report;  ///< It has no path yet.
};

/// Of the file that `encode_lods` would write for it.
std::uint64_t file_bytes(Model lod, Target target);

/// Writes each LOD as its target reads it, and reads that back. One that is heavier than the one above it gives way to
/// that. Throws if the files break the master's contract.
std::vector<EncodedLod> encode_lods(std::vector<Lod> lods, const std::optional<Blob>& animations, const Master& master,
                                    Target target);

}  // namespace shipshape
