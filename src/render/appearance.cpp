#include "render/appearance.h"

#include <cmath>

#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr std::size_t view_poses = 3;
/// A larger picture has enough pixels for aliasing to average out.
constexpr int largest_supersampled_px = 256;

/// Round the source, with room for a copy to stray. A pose may throw pieces far, and only its middle is then seen.
PixelRect window_round(const PosedVertices& posed, const OrthoCamera& camera, int size_px) {
    const Vec3 middle = camera.axes * posed.centre * camera.pixels_per_m;
    const Box box = screen_bounds(posed, camera).intersection(Box(middle.array() - size_px, middle.array() + size_px));
    constexpr int margin_px = 4;
    const auto whole = [](double at) { return std::abs(at) < 1e9 ? static_cast<int>(std::floor(at)) : 0; };
    const auto side = [&](double length) { return std::clamp(whole(length), 0, 2 * size_px) + 2 + (2 * margin_px); };
    return {whole(box.min().x()) - margin_px, whole(box.min().y()) - margin_px, side(box.sizes().x()),
            side(box.sizes().y())};
}

}  // namespace

std::vector<TestPose> choose_view_poses(const Model& model, std::span<const TestPose> test_poses, ViewSet set) {
    std::vector<TestPose> moments;
    std::vector<TestPose> morphs;
    for (const TestPose& pose : test_poses.subspan(1)) (pose.clip >= 0 ? moments : morphs).push_back(pose);
    if (set == ViewSet::held_out) {
        std::ranges::reverse(morphs);
        for (TestPose& moment : moments) moment = shifted(model, moment);
    }
    std::vector<TestPose> poses(1);
    for (std::size_t i = 0; poses.size() <= view_poses && i < std::max(moments.size(), morphs.size()); ++i) {
        if (i < moments.size()) poses.push_back(moments[i]);
        if (i < morphs.size() && poses.size() <= view_poses) poses.push_back(morphs[i]);
    }
    return poses;
}

PosedScene pose_scene(const RenderScene& scene, std::span<const WorldPose> poses) {
    PosedScene posed(poses.size());
    parallel_for(poses.size(), [&](std::size_t i) { posed[i] = pose_scene(scene, poses[i]); });
    return posed;
}

Reference draw_reference(const RenderScene& scene, const PosedScene& posed, double size_m, int size_px, ViewSet set) {
    if (scene.items.empty()) return {};
    const bool is_large = size_px > largest_supersampled_px;
    Reference views;
    const auto add = [&](ViewGroup group, int count, double lowest_deg, double highest_deg) {
        for (int i = 0; i < count; ++i) {
            // Turns are even, and heights follow the golden ratio, so that no two views are alike.
            const double phase = (set == ViewSet::tuned ? 0.27 : 0.74) + (0.13 * static_cast<double>(group));
            const double height = std::fmod((i + phase) * std::numbers::phi, 1);
            const OrthoCamera camera{camera_axes(360 * (i + phase) / count, std::lerp(lowest_deg, highest_deg, height)),
                                     size_px / size_m};
            const std::size_t pose = group == ViewGroup::posed ? 1 + (i % (posed.size() - 1)) : 0;
            views.push_back(
                {{camera, window_round(posed[pose], camera, size_px), is_large ? 1 : 2, is_large ? 0.5F : 1},
                 group,
                 pose});
        }
    };
    // A small picture has few pixels to judge by, and costs little.
    const int more = size_px <= 64 ? 4 : size_px <= 128 ? 2 : 0;
    add(ViewGroup::above, 6 + more, 10, 55);
    add(ViewGroup::below, 3 + (more / 2), -15, -65);
    if (posed.size() > 1) add(ViewGroup::posed, 3 + (3 * more / 2), 5, 45);
    parallel_for(views.size(),
                 [&](std::size_t i) { views[i].picture = draw_picture(scene, posed[views[i].pose], views[i].shot); });
    return views;
}

std::vector<Shot> spot_check_shots(const PosedVertices& posed, double size_m, int size_px) {
    constexpr int sparse_px = 96;
    std::vector<Shot> shots;
    for (int i = 0; i < 5; ++i) {
        const OrthoCamera camera{camera_axes(20 + (144 * i), i == 4 ? -35 : 15 + (10 * i)), sparse_px / size_m};
        shots.push_back(
            {camera, window_round(posed, camera, sparse_px), 1, sparse_px / (2.0F * static_cast<float>(size_px))});
    }
    return shots;
}

AppearanceScore to_score(const Appearance& appearance) {
    return {std::floor(10 * appearance.psnr_db) / 10, std::ceil(100 * appearance.worst_patch) / 100};
}

double mean_squared_error(double psnr_db) {
    return std::pow(10, -psnr_db / 10);
}

double to_psnr_db(double mean_squared_error) {
    return std::min(-10 * std::log10(mean_squared_error), perfect_psnr_db);
}

Appearance measure_appearance(const Reference& reference, const RenderScene& copy, const PosedScene& posed,
                              double patch_limit) {
    std::vector<PictureDifference> differences(reference.size());
    std::vector<std::vector<PictureFault>> faults(reference.size());
    parallel_for(reference.size(), [&](std::size_t i) {
        const ReferenceView& view = reference[i];
        const Picture picture = draw_picture(copy, posed[view.pose], view.shot);
        differences[i] = compare(view.picture, picture, static_cast<float>(patch_limit));
        for (const Hotspot& spot : differences[i].hotspots) {
            const std::size_t pixel = (static_cast<std::size_t>(spot.y) * picture.color.width) + spot.x;
            faults[i].push_back({view.picture.triangles[pixel], picture.triangles[pixel]});
        }
    });

    Appearance appearance{perfect_psnr_db};
    PictureDifference all;
    PictureDifference above;
    for (std::size_t i = 0; i < reference.size(); ++i) {
        all += differences[i];
        if (reference[i].group == ViewGroup::above) above += differences[i];
        if (differences[i].mean_squared_error() > differences[appearance.worst_view].mean_squared_error())
            appearance.worst_view = i;
        if (differences[i].worst_patch > appearance.worst_patch) appearance.worst_patch_view = i;
        appearance.worst_patch = differences[appearance.worst_patch_view].worst_patch;
        appearance.faults.insert(appearance.faults.end(), faults[i].begin(), faults[i].end());
    }
    appearance.psnr_db = to_psnr_db(std::max(all.mean_squared_error(), above.mean_squared_error()));
    return appearance;
}

}  // namespace shipshape
