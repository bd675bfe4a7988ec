#pragma once

#include <memory>
#include <vector>

#include "contract/parts.h"
#include "geometry/surface.h"
#include "model/test_poses.h"

namespace shipshape {

/// One shape that a mesh takes in model space.
struct PosedInstance {
    std::vector<float> weights;
    std::shared_ptr<const std::vector<Affine>> joints;  ///< Never null; empty unless it is skinned.
    Affine frame = Affine::Identity();
    std::size_t pose = 0;  ///< Its index among the model's test poses.
};

/// All that a model does with one mesh.
struct MeshInstances {
    /// Rest comes first. Rigid motion changes no distance, so all of a mesh's rigid copies and poses are covered by
    /// one frame that stretches it at least as much as any of them.
    std::vector<PosedInstance> shapes;
    std::size_t copies = 0;    ///< How many times it is drawn.
    double stretch = 1;        ///< The most that any shape lengthens it.
    bool is_moved = false;     ///< It is rigid, and a clip or a game moves it.
    bool is_squashed = false;  ///< Some copy is scaled much more along one axis than along another.
};

/// For each mesh, over the model's test poses.
std::vector<MeshInstances> find_posed_instances(const Model& model, std::span<const TestPose> poses,
                                                const std::vector<Part>& parts);

/// Over all copies.
std::uint64_t drawn_count(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances);

Surface surface_of(const Mesh& mesh, const PosedInstance& instance);

}  // namespace shipshape
