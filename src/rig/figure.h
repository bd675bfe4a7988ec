#pragma once

#include "rig/figure_frame.h"
#include "rig/skin_weights.h"

namespace shipshape {

/// All that is found out about a statue.
struct RiggedFigure {
    FigureFrame frame;
    Surface surface;  ///< In figure space, with the vertices of each shown node in turn.
    Skeleton skeleton;
    std::vector<Influences> influences;  ///< For each of those.
};

/// In figure space: how each bone is turned from its rest, and where the hips then are.
struct FigurePose {
    std::array<Quat, mixamo::count> turns;
    Vec3 hips;
};

FigurePose figure_at_rest(const Skeleton& skeleton);

/// For each bone, from its rest to its place in a pose.
std::array<Affine, mixamo::count> bone_motions(const Skeleton& skeleton, const FigurePose& pose);

/// Every `stride`th point of its surface.
std::vector<Vec3> posed_points(const RiggedFigure& figure, const FigurePose& pose, std::size_t stride = 1);

}  // namespace shipshape
