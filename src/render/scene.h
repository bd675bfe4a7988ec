#pragma once

#include <functional>
#include <vector>

#include "model/pose.h"
#include "render/shading.h"

namespace shipshape {

/// One primitive, as one node or instance draws it.
struct DrawItem {
    int node = -1;
    Affine copy = Affine::Identity();
    const Primitive* primitive = nullptr;
    std::size_t shading = 0;
    std::size_t first_vertex = 0;  ///< Among those of a `PosedVertices`.
    const Attribute* base_uvs = nullptr;
    const Attribute* emissive_uvs = nullptr;
    const Attribute* colors = nullptr;
};

/// The triangles of a model's default scene, ready to be drawn many times. The model must outlive it.
struct RenderScene {
    const Model* model = nullptr;
    std::vector<DrawItem> pieces;
    std::vector<Shading> shadings;
    std::vector<MipmappedTexture> textures;  ///< One for each image; empty for those that no paint shows.
};

RenderScene make_render_scene(const Model& model, const std::function<Pixels(const Image&)>& decode);

/// A scene's vertices in one pose, in model space.
struct PosedVertices {
    Vec3 centre = Vec3::Zero();            ///< The mean of the points, so that floats are enough for the rest.
    std::vector<Eigen::Vector3f> offsets;  ///< From `centre`.
    std::vector<Eigen::Vector3f> normals;  ///< Zero where a piece has none.
    std::vector<bool> is_mirrored;         ///< For each piece.
};

PosedVertices pose_scene(const RenderScene& scene, const WorldPose& world_pose);

}  // namespace shipshape
