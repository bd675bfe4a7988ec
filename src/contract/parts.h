#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/conventions.h"
#include "geometry/surface.h"
#include "model/pose.h"

namespace shipshape {

/// The name of a part's mesh child begins so.
constexpr std::string_view mesh_child_prefix = "geo_";

/// A node that a game moves.
struct Part {
    int node = -1;
    Joint joint;
    Vec3 origin_in_model = Vec3::Zero();
    Vec3 axis_in_model = Vec3::UnitY();
    double radius_m = 0;  ///< The furthest of its vertices from its axis, at rest.
    double reach_m = 0;   ///< The furthest from its origin.
};

/// In order of node. Throws when a declared joint cannot be read.
std::vector<Part> find_parts(const Model& model, const Conventions& conventions);

/// The joint that this name's first word stands for, whatever kind of node bears it.
std::optional<Joint> joint_by_name(std::string_view name, const Conventions& conventions);

/// The same for the first word anywhere in the name that stands for one, singular or plural.
std::optional<Joint> joint_by_any_word(std::string_view name, const Conventions& conventions);

/// A node that is not a part, but has a part's word elsewhere in its name.
struct LikelyPart {
    int node = -1;
    Joint joint;
};
std::vector<LikelyPart> find_likely_parts(const Model& model, const Conventions& conventions,
                                          const std::vector<Part>& parts);

/// What moves with a node: its own triangles and its descendants', in model space. Skinned meshes follow their
/// bones instead, and are left out.
Surface carried_surface(const Model& model, const WorldPose& world_pose, int node);

/// Moves every part by an amount that no symmetry hides. `variant` chooses among such poses. `nodes` gives each
/// node's index in `pose`, or -1, and is empty when they are the same.
void move_all_parts(const std::vector<Part>& parts, double size_m, int variant, std::span<const int> nodes, Pose& pose);

/// Moves a part from where `local` has it: by degrees about its axis, or for a slide by metres along it.
void move_joint(const Joint& joint, double amount, Trs& local);

}  // namespace shipshape
