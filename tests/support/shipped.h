#pragma once

#include <array>
#include <vector>

#include "geometry/surface.h"
#include "image/image.h"
#include "model/pose.h"
#include "support/models.h"
#include "support/workspace.h"

namespace shipshape::test {

constexpr std::array all_targets{Target::web, Target::godot, Target::plain};

/// The error bounds of the four tiers, as shares of the diagonal.
constexpr std::array tier_bounds{0.005, 0.01, 0.02, 0.04};

/// One model, `unit`, taken through the real build. The test fails unless the result also passes a deep verify.
struct Shipped {
    explicit Shipped(const Model& model, Target target = Target::web);
    explicit Shipped(ByteView glb, Target target = Target::web, std::string_view settings = "{}");
    Shipped(const Model& model, std::string_view settings);

    /// The JSON chunk of the best LOD.
    [[nodiscard]] Json document() const;

    /// The messages of the build's warnings under one rule, a line each.
    [[nodiscard]] std::string warnings(const std::string& rule) const;

    Workspace workspace;
    BuildReport report;
    std::vector<Model> lods;  ///< From best to lightest, each with the shared clips after its own.
};

Json document_of(const Blob& glb);

/// A model whose one node, `thing`, holds `primitive`.
Model model_of(Primitive primitive);

/// Adds a matt material, with `pixels` as its colour if there are any, and returns its index.
int add_material(Model& model, const std::string& name, const Pixels& pixels = {});

/// To the first material.
void add_map(Model& model, SlotKind kind, const Pixels& pixels);

/// Appends the vertices and indices of `more`, which has the same attributes.
void join(Primitive& primitive, const Primitive& more);

/// Gives every corner a vertex of its own.
Primitive unindexed(Primitive primitive);

/// Adds or replaces an attribute, with `value(position)` at each vertex.
void paint_vertices(Primitive& primitive, const std::string& name,
                    const std::function<std::vector<double>(const Vec3& position)>& value);

WorldPose stance_in(const Model& model, std::size_t clip, double time_s);

/// What a node and its descendants draw, in model space; for node -1, the whole model.
Surface drawn(const Model& model, const WorldPose& world_pose, int node = -1);
Surface drawn(const Model& model, int node = -1);

/// The furthest that a corner or a centre of either surface's triangles lies from the other.
double sampled_distance(const Surface& a, const Surface& b);

}  // namespace shipshape::test
