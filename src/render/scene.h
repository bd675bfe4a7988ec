#pragma once

#include <functional>
#include <vector>

#include "model/pose.h"
#include "render/lights.h"
#include "render/shading.h"

namespace shipshape {

/// One primitive, as one node or instance draws it.
struct DrawItem {
    int node = -1;
    Affine copy = Affine::Identity();
    const Primitive* primitive = nullptr;
    std::size_t shading = 0;
    std::size_t first_vertex = 0;                              ///< Among those of a `PosedVertices`.
    std::uint32_t first_triangle = 0;                          ///< Among those of the scene.
    std::array<const Attribute*, Shading::input_count> uvs{};  ///< Null where an input has no texture, or it no UVs.
    const Attribute* colors = nullptr;
    const Attribute* tangents = nullptr;
};

/// The triangles of a model's default scene, ready to be drawn many times. The model must outlive it.
struct RenderScene {
    const Model* model = nullptr;
    std::vector<DrawItem> items;
    std::vector<Shading> shadings;
    std::vector<Light> lights;
    std::uint32_t triangles = 0;
    bool shows_team_mask = false;  ///< In place of its colours, for sprites.
};

RenderScene make_render_scene(const Model& model, const SceneTextures& textures);

/// The item that has one of the scene's triangles.
const DrawItem& item_of(const RenderScene& scene, std::uint32_t triangle);

/// A scene's vertices in one pose, in model space.
struct PosedVertices {
    Vec3 centre = Vec3::Zero();             ///< The mean of the points, so that floats are enough for the rest.
    std::vector<Eigen::Vector3f> offsets;   ///< From `centre`.
    std::vector<Eigen::Vector3f> normals;   ///< Zero where a item has none.
    std::vector<Eigen::Vector3f> tangents;  ///< The same; empty when no item has any.
    std::vector<Light> lights;              ///< Placed from `centre`.
    std::vector<bool> is_mirrored;          ///< For each item.
};

PosedVertices pose_scene(const RenderScene& scene, const WorldPose& world_pose);

}  // namespace shipshape
