#include <random>

#include <gtest/gtest.h>

#include "lod/collapse.h"
#include "model/test_poses.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

/// A closed surface has each edge once in each direction.
bool is_closed(const CollapsedFaces& state) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
    for (std::size_t face = 0; face < state.faces.size(); ++face) {
        for (std::size_t i = 0; i < 3 && !state.is_removed[face]; ++i) {
            const std::uint32_t from = state.faces[face].points[i];
            const std::uint32_t to = state.faces[face].points[(i + 1) % 3];
            balance[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

TEST(ProgressiveMeshes, StayClosedWhicheverCollapsesAreTakenBackAndEndAtTheSource) {
    Primitive lump = ball(Vec3::Zero(), 1, 10);
    for (float& value : find(lump.attributes, "POSITION")->values) value = std::round(value * 64) / 64 + 0.0F;
    const Model model = model_of(lump);
    const std::vector<MeshInstances> instances = find_posed_instances(model, choose_test_poses(model), {});
    const std::vector<Shading> shadings(1);
    const std::vector<double> shares{1};
    const CombinedMesh mesh = combine_meshes({model.meshes, instances, shadings, shares}, false);
    const Surface surface = surface_of(mesh);
    const Bvh bvh(surface);
    const std::array phases{CollapsePhase{64, 0.2F, 20}};
    const CollapseHistory history =
        collapse_edges(mesh, sample_surface(mesh, bvh), bvh, phases, RebakedPieces(mesh.pieces.size()));
    ASSERT_GT(history.collapses.size(), 150);

    std::mt19937 random(7);
    std::vector<std::uint32_t> order(history.collapses.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    ProgressiveMesh progressive(history, order.size());
    for (const std::uint32_t collapse : order) {
        progressive.undo(collapse);
        ASSERT_TRUE(is_closed(progressive.state()));
    }
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        ASSERT_FALSE(progressive.state().is_removed[face]);
        ASSERT_EQ(progressive.state().faces[face].points, mesh.faces[face].points);
        ASSERT_EQ(progressive.state().faces[face].texturing, mesh.faces[face].texturing);
    }
}

}  // namespace
}  // namespace shipshape::test
