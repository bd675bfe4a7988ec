#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "lod/combined_mesh.h"

namespace shipshape {

/// A dense combined mesh, thinned once for every tier and every round to start from. Its regions are thinned side by
/// side, with their rims held, and each is small enough to stay in a core's cache.
class PreDecimation {
public:
    /// Aims for `triangles`, but gives up no more than `error`, in the combined mesh's units. A combined mesh that is
    /// not much denser than that is left as it is.
    PreDecimation(const CombinedMesh& combined, std::size_t triangles, float error);

    [[nodiscard]] bool is_thinned() const { return !thinned_.empty(); }

    /// Of one that is thinned: triangles of wedges, with every wedge that `flags` lock. Regions that had lost one are
    /// thinned again.
    std::vector<std::uint32_t> indices(const CombinedMesh& combined, const std::uint8_t* flags);

private:
    using Regions = std::vector<std::vector<std::uint32_t>>;

    void thin(const CombinedMesh& combined, const std::uint8_t* flags, std::size_t region);

    double share_ = 1;
    float error_;
    std::shared_ptr<const Regions> whole_;
    Regions thinned_;
    std::vector<std::size_t> locks_;  ///< For each region, how many of its corners were locked when it was thinned.
};

}  // namespace shipshape
