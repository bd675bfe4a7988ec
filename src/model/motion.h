#pragma once

#include <vector>

#include "model/pose.h"

namespace shipshape {

/// What each node drags along when it moves, for bounding how far two poses put any vertex apart without visiting
/// the vertices.
struct NodeInfluence {
    std::vector<Box> box;  ///< In the node's own frame: every vertex that it holds or influences, morphs included.
    std::vector<double> strictness;                  ///< How many times its drift counts.
    std::vector<std::vector<double>> morph_reach_m;  ///< For each of its morph targets, the longest offset at rest.

    /// A node that places a mesh, and the most that a morph offset is lengthened on its way into that node's frame.
    struct Carrier {
        int node;
        double stretch;
    };
    std::vector<std::vector<Carrier>> carriers;     ///< For a node with morphs: itself, and its skin's joints.
    std::vector<std::vector<double>> morph_offset;  ///< As `morph_reach_m`, in the mesh's own coordinates.
};

/// Every node gets at least a cube of half-side `least_m`, for what a game may attach to it.
NodeInfluence find_node_influence(const Model& model, double least_m);

/// Has a small thing that moves by itself in a large scene, and a camera, judged by its own size and not by `size_m`.
/// Returns whether there is any.
bool judge_by_own_size(NodeInfluence& influence, const Model& model, double size_m);

/// No vertex is further apart in the two poses than this, each weighed by its strictness.
double drift_bound_m(const NodeInfluence& influence, const WorldPose& a, const WorldPose& b);

/// The furthest that any vertex, or any node's origin, is apart in the two poses.
double drift_m(const Model& model, const WorldPose& a, const WorldPose& b);

}  // namespace shipshape
