#include "lod/picture_check.h"

#include "gltf/pack.h"

namespace shipshape {
namespace {

Vec3 center_at_rest(const Primitive& primitive, std::size_t triangle, const PosedInstance& rest) {
    const std::span<const std::uint32_t> corners = std::span(primitive.indices).subspan(3 * triangle, 3);
    Primitive alone;
    for (const Attribute& stream : primitive.attributes)
        alone.attributes.push_back({gathered(stream, corners), stream.name});
    std::vector<Vec3> placed;
    deform(alone, {}, *rest.joints, rest.frame, placed);
    return (placed[0] + placed[1] + placed[2]) / 3;
}

}  // namespace

std::vector<WorldPose> view_poses(const Model& model, const Unit& unit, std::span<const TestPose> test_poses) {
    std::vector<WorldPose> poses;
    for (const TestPose& pose : choose_view_poses(model, test_poses, ViewSet::tuned))
        poses.push_back(resolve(model, pose));
    if (unit.parts.empty()) return poses;
    Pose moved = rest_pose(model);
    move_all_parts(unit.parts, unit.size_m, 0, {}, moved);
    poses.insert(poses.begin() + 1, resolve(model, moved));
    return poses;
}

PicturedSource picture_source(const Model& model, double size_m, const SceneTextures& textures,
                              std::vector<WorldPose> poses) {
    PicturedSource source{model, size_m, make_render_scene(model, textures), std::move(poses)};
    source.posed = pose_scene(source.scene, source.poses);
    return source;
}

PictureCheck::PictureCheck(const PicturedSource& source, int size_px)
    : source_(source),
      size_px_(size_px),
      reference_(draw_reference(source.scene, source.posed, source.size_m, size_px, ViewSet::tuned)) {}

PictureCheck::Verdict PictureCheck::judge(Model lod, const SceneTextures& textures, double patch_limit,
                                          std::span<const MeshInstances> instances) const {
    for (Mesh& mesh : lod.meshes) {
        for (Primitive& primitive : mesh.primitives) std::ranges::for_each(primitive.attributes, round_directions);
    }
    const RenderScene scene = make_render_scene(lod, textures);
    Verdict verdict{measure_appearance(reference_, scene, pose_scene(scene, source_.poses), patch_limit)};
    const double pixel_m = source_.size_m / size_px_;
    for (const PictureFault& fault : verdict.appearance.faults) {
        if (fault.source_triangle != no_triangle) {
            const DrawItem& item = item_of(source_.scene, fault.source_triangle);
            const auto mesh = static_cast<std::size_t>(source_.model.nodes[item.node].mesh);
            verdict.faults.push_back({mesh,
                                      center_at_rest(*item.primitive, fault.source_triangle - item.first_triangle,
                                                     instances[mesh].shapes.front()),
                                      std::nullopt, pixel_m});
        }
        if (fault.copy_triangle != no_triangle) {
            const DrawItem& item = item_of(scene, fault.copy_triangle);
            const int mesh = lod.nodes[item.node].mesh;
            std::uint32_t triangle = fault.copy_triangle - item.first_triangle;
            for (const Primitive* before = lod.meshes[mesh].primitives.data(); before != item.primitive; ++before)
                triangle += before->indices.size() / static_cast<std::size_t>(before->topology);
            verdict.faults.push_back({static_cast<std::size_t>(mesh), std::nullopt, triangle, pixel_m});
        }
    }
    return verdict;
}

}  // namespace shipshape
