#include "model/test_poses.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace shipshape {
namespace {

constexpr std::size_t extreme_poses = 6;
constexpr std::size_t most_clip_poses = 64;
constexpr std::size_t most_candidates = 4096;

/// Huge hierarchies get fewer poses, so that poses times nodes stays within this.
constexpr std::size_t node_pose_budget = 1 << 21;

std::vector<TestPose> candidate_moments(const Model& model) {
    std::vector<TestPose> all;
    for (int clip = 0; clip < std::ssize(model.clips); ++clip) {
        for (const double time_s : probe_times_s({&model.clips[clip]})) all.push_back({clip, time_s});
    }
    const std::size_t most = std::clamp<std::size_t>(node_pose_budget / (model.nodes.size() + 1), 4, most_candidates);
    if (all.size() <= most) return all;
    std::vector<TestPose> spread;
    spread.reserve(most);
    for (std::size_t i = 0; i < most; ++i) spread.push_back(all[i * (all.size() - 1) / (most - 1)]);
    return spread;
}

/// The numbers that decide how far a pose bends or stretches a surface, each scaled so that 1 is a large change.
Eigen::VectorXf features(const Pose& pose, const std::vector<int>& driven, const std::vector<double>& length_unit) {
    std::vector<float> values;
    const auto add = [&](const auto& numbers) {
        for (const double number : numbers) values.push_back(static_cast<float>(number));
    };
    for (const int node : driven) {
        const Trs& local = pose.local[node];
        const Mat3 axes = to_matrix(local).linear();
        add(axes.reshaped());
        add(Vec3(local.translation / length_unit[node]));
        add(pose.weights[node]);
    }
    return Eigen::Map<Eigen::VectorXf>(values.data(), std::ssize(values));
}

/// Farthest-point sampling (Gonzalez 1985), starting from rest.
std::vector<TestPose> distinct_moments(const Model& model) {
    std::vector<int> driven;
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) {
            if (track.node >= 0) driven.push_back(track.node);
        }
    }
    std::ranges::sort(driven);
    driven.erase(std::ranges::unique(driven).begin(), driven.end());
    if (driven.empty()) return {};

    const Pose rest = rest_pose(model);
    const WorldPose world_pose = resolve(model, rest);
    const double limb_m = model_size_m(model) / 5;
    std::vector<double> length_unit(model.nodes.size(), limb_m);
    for (const int node : driven) {
        const int parent = model.nodes[node].parent;
        const double stretch = parent < 0 ? 0 : largest_stretch(world_pose.world[parent].linear());
        if (stretch > 0) length_unit[node] = limb_m / stretch;
    }

    const std::vector<TestPose> candidates = candidate_moments(model);
    std::vector<Eigen::VectorXf> points;
    points.reserve(candidates.size());
    for (const TestPose& candidate : candidates) {
        Pose pose = rest;
        play(model.clips[candidate.clip], candidate.time_s, pose);
        points.push_back(features(pose, driven, length_unit));
    }

    std::vector<TestPose> chosen;
    std::vector<float> gap(points.size(), std::numeric_limits<float>::max());
    Eigen::VectorXf latest = features(rest, driven, length_unit);
    while (chosen.size() < most_clip_poses) {
        for (std::size_t i = 0; i < points.size(); ++i) gap[i] = std::min(gap[i], (points[i] - latest).squaredNorm());
        const auto farthest = static_cast<std::size_t>(std::ranges::max_element(gap) - gap.begin());
        // The first few are the extremes, however slight; after them, poses within a few degrees tell nothing new.
        if (gap[farthest] < (chosen.size() < extreme_poses ? 1e-3F : 2e-2F)) break;
        chosen.push_back(candidates[farthest]);
        latest = points[farthest];
    }
    return chosen;
}

}  // namespace

std::vector<TestPose> choose_test_poses(const Model& model) {
    std::vector<TestPose> poses(1);
    std::size_t morphs = 0;
    for (const Mesh& mesh : model.meshes) morphs = std::max(morphs, mesh.morph_count());
    for (std::size_t morph = 0; morph < morphs; ++morph) poses.push_back({.morph = static_cast<int>(morph)});
    for (const TestPose& moment : distinct_moments(model)) poses.push_back(moment);
    return poses;
}

TestPose shifted(const Model& model, TestPose test) {
    if (test.clip < 0) return test;
    const double length_s = duration_s(model.clips[test.clip]);
    const double step_s = std::min(0.07 * length_s, 0.11);
    test.time_s += test.time_s + step_s < length_s ? step_s : -step_s;
    return test;
}

double whole_model_scale(const Model& model, const WorldPose& rest, const WorldPose& posed) {
    double least = std::numeric_limits<double>::infinity();
    const auto note = [&](int node) {
        const double before = rest.world[node].linear().norm();
        if (before > 0) least = std::min(least, posed.world[node].linear().norm() / before);
    };
    std::set<int> skins;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].mesh < 0) continue;
        if (model.nodes[node].skin < 0)
            note(node);
        else
            skins.insert(model.nodes[node].skin);
    }
    for (const int skin : skins) std::ranges::for_each(model.skins[skin].joints, note);
    // Less is squash and stretch, or a flourish.
    constexpr double least_rescaling = 1.9;
    return std::isfinite(least) && least >= least_rescaling ? least : 1;
}

WorldPose shrunk(WorldPose posed, double scale) {
    if (scale != 1) {
        for (Affine& frame : posed.world) frame.matrix() /= scale;
    }
    return posed;
}

WorldPose resolve(const Model& model, const TestPose& test) {
    WorldPose posed = resolve(model, to_pose(model, test));
    const double scale = test.clip < 0 ? 1 : whole_model_scale(model, rest_world_pose(model), posed);
    return shrunk(std::move(posed), scale);
}

Pose to_pose(const Model& model, const TestPose& test) {
    Pose pose = rest_pose(model);
    if (test.clip >= 0) play(model.clips[test.clip], test.time_s, pose);
    for (std::vector<float>& weights : pose.weights) {
        if (test.morph >= 0 && test.morph < std::ssize(weights)) weights[test.morph] = 1;
    }
    return pose;
}

std::string describe(const Model& model, const TestPose& test) {
    if (test.clip >= 0) return fmt::format("in {} at {:.2f} s", clip_label(model, test.clip), test.time_s);
    if (test.morph >= 0) return fmt::format("with morph target {}", test.morph);
    return "at rest";
}

}  // namespace shipshape
