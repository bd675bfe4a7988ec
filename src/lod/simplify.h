#pragma once

#include <functional>

#include "base/once_map.h"
#include "lod/collapse.h"
#include "lod/picture_check.h"
#include "lod/shape_check.h"

namespace shipshape {

/// What one LOD aims for, and the bounds that win over that.
struct LodGoal {
    std::uint64_t triangles = 0;
    int size_px = 0;
    double shape_m = 0;
    double psnr_db = 0;
    double worst_patch = 1;
    bool is_rebaked = false;
    bool may_pass_tier = false;                 ///< It may use the collapses that were made for lighter tiers.
    std::uint64_t most_triangles = UINT64_MAX;  ///< A search that needs more gives up.
};

/// A model's meshes, rounded as they will be stored, with all that is known of how they are drawn.
struct SimplifyInput {
    const std::vector<Mesh>& source;  ///< Welded, and exact: errors are measured against these.
    const Quantized& quantized;
    const std::vector<MeshInstances>& instances;
    const std::vector<Shading>& shadings;
    double size_m = 1;
    double dense_triangles = 0;  ///< A source with many more is first thinned to about this many.
    bool locks_border = false;
    std::vector<bool> is_rebaked;  ///< For no material, and then for each: whether a rebaked LOD gives it new UVs.
};

struct SimplifiedLod {
    std::vector<Mesh> meshes;
    std::uint64_t triangles = 0;
    double error_m = 0;
    std::optional<Appearance> appearance;  ///< If it has been measured.
};

/// The meshes as they are, with the error of rounding alone.
SimplifiedLod unsimplified(const Quantized& quantized, const std::vector<MeshInstances>& instances);

/// Draws some meshes as the LOD would show them, and finds faults beyond the goal's worst patch.
using PictureJudge = std::function<PictureCheck::Verdict(const std::vector<Mesh>& meshes)>;

/// Collapses a model once for all its tiers, and then finds each one's LOD in that history. Rebaked LODs have a second.
class Simplifier {
public:
    /// `goals` run from the best tier to the lightest. The input's members must outlive it.
    Simplifier(const SimplifyInput& input, std::vector<LodGoal> goals);

    /// Goes as near to the goal's triangles as it can while what is measured stays within its bounds. `floor_db` is
    /// the score with every triangle; `goal` may be less strict in appearance than the one that it was made with.
    [[nodiscard]] SimplifiedLod find_lod(std::size_t tier, const LodGoal& goal, double floor_db,
                                         const PictureJudge& judge) const;

    /// Does now what the first such `find_lod` would, while other threads are free to help.
    void collapse(bool is_rebaked) const { std::ignore = history(is_rebaked); }

    /// A rough guess at the mean squared error of the picture at a tier's target, with perfect textures.
    [[nodiscard]] double estimate_error(std::size_t tier) const;

private:
    friend class LodSearch;

    [[nodiscard]] RebakedPieces rebaked_pieces(bool is_rebaked) const;
    [[nodiscard]] const CollapseHistory& history(bool is_rebaked) const;

    SimplifyInput input_;
    std::vector<double> bound_shares_;
    std::vector<Mesh> thinned_;  ///< Empty unless the source is dense.
    MeshSet working_;
    CombinedMesh combined_;
    Surface surface_;
    Bvh bvh_{surface_};
    SampledSurface samples_;
    std::vector<bool> is_immovable_;
    std::vector<CollapsePhase> phases_;
    mutable OnceMap<bool, CollapseHistory> histories_;
    std::optional<ShapeCheck> shape_;
};

}  // namespace shipshape
