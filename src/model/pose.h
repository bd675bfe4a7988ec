#pragma once

#include <vector>

#include "model/model.h"

namespace shipshape {

/// The state of every node, in its parent's frame.
struct Pose {
    std::vector<Trs> local;
    std::vector<std::vector<float>> weights;  ///< One for each morph target of the node's mesh.
};

/// One for each morph target of the node's mesh.
std::vector<float> default_weights(const Model& model, int node);

Pose rest_pose(const Model& model);

/// Sets the channels that `clip` drives to their values at a time, and leaves the others.
void play(const Clip& clip, double time_s, Pose& pose);

/// To a linear track of translation or rotation. A rotation is kept on the same side as the key before it.
void append_key(const Trs& local, Track& track);

/// A pose, resolved to model space.
struct WorldPose {
    std::vector<Affine> world;
    std::vector<std::vector<float>> weights;
};

WorldPose resolve(const Model& model, const Pose& pose);
WorldPose rest_world_pose(const Model& model);

/// Where each copy of a node's mesh goes, in the node's own frame: the identity, or one for each GPU instance.
std::vector<Affine> copy_transforms(const Node& node);

/// For each joint of a skin, from the mesh's coordinates to model space.
std::vector<Affine> joint_matrices(const Skin& skin, const WorldPose& world_pose);

/// Appends the vertices of `primitive`, morphed by `weights`. They are then moved by `joints` if it has influences
/// and there are joints, else by `frame`.
void deform(const Primitive& primitive, const std::vector<float>& weights, const std::vector<Affine>& joints,
            const Affine& frame, std::vector<Vec3>& out);

/// Of what a node draws, in model space.
Box node_bounds(const Model& model, const WorldPose& world_pose, int node);

/// Of what the default scene draws at rest, skinned and morphed as an engine shows it. Empty without meshes.
Box rest_bounds(const Model& model);

/// The length that errors are shares of: the diagonal of `rest_bounds`, or of the nodes where there is no mesh.
double model_size_m(const Model& model);

}  // namespace shipshape
