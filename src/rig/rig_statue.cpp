#include "rig/rig_statue.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.h"
#include "contract/humanoid.h"
#include "edit/place.h"
#include "model/pose.h"
#include "rig/armature.h"
#include "rig/legs.h"

namespace shipshape {
namespace {

constexpr double least_sure_confidence = 0.5;

// As shares of the height.
constexpr double clear_toe_lead = 0.02;
constexpr double clear_head_lead = 0.06;
constexpr double furthest_mark = 0.1;

Surface statue_surface(const Model& model) {
    const WorldPose rest = rest_world_pose(model);
    Surface surface;
    for (const int node : figure_nodes(model)) {
        if (!model.nodes[node].instances.empty()) {
            fail(node_label(model, node) + " is drawn as GPU instances, which a skin cannot move",
                 "export it without instancing");
        }
        append_node(surface, model, rest, node);
    }
    return surface;
}

/// How much further toward +Z the top third is than the bottom one. A snout leads, and a tail or a train trails.
double head_lead(const Volume& volume) {
    std::array<Eigen::Vector2d, 3> thirds{};
    thirds.fill({0, 1});
    for (int voxel = 0; voxel < volume.count(); ++voxel) {
        const Vec3 place = volume.center(voxel);
        thirds[std::clamp(static_cast<int>(3 * place.y()), 0, 2)] += Eigen::Vector2d(place.z(), 1);
    }
    return (thirds[2].x() / thirds[2].y()) - (thirds[0].x() / thirds[0].y());
}

/// By the first of these that tells: the sides of its marks, the way that it is said to face, its feet, and its head. A
/// model that faces nearly +Z, as glTF asks, is given the benefit of the doubt.
bool faces_backward(const FigureFrame& frame, const Volume& volume, const RigHints& hints, Problems& warnings) {
    double leftward = 0;
    for (const auto& [joint, place] : hints.marks) {
        if (joint >= mixamo::collar) leftward += mixamo::sign_of(mixamo::side_of(joint)) * frame.to_figure(place).x();
    }
    if (leftward != 0) return leftward < 0;
    if (hints.faces && hints.faces != Facing::by_skeleton) {
        const double agreement = std::cos(radians(frame.yaw_deg - (90.0 * static_cast<int>(*hints.faces))));
        if (std::abs(agreement) > 0.3) return agreement < 0;
    }
    const bool is_nearly_z = std::abs(frame.yaw_deg) < 10;
    const std::optional<double> toes = toe_lead(volume);
    if (toes && std::abs(*toes) > clear_toe_lead) return *toes < 0;
    if (toes && is_nearly_z) return false;
    const bool is_backward = head_lead(volume) < (is_nearly_z ? -clear_head_lead : 0);
    if (is_backward || !is_nearly_z) {
        warnings.push_back({"", "rig-unsure", "its feet do not show which side is its front, so that is guessed",
                            R"(say which way it faces, as in --faces +X or "faces": "+X")"});
    }
    return is_backward;
}

Marks marks_in(const FigureFrame& frame, const Volume& volume, const RigHints& hints) {
    Marks marks;
    for (const auto& [joint, place] : hints.marks) {
        marks[joint] = frame.to_figure(place);
        if (volume.nearest_voxel(marks[joint], furthest_mark) >= 0) continue;
        fail(fmt::format("the mark for {}, at {}, is not on the figure", mixamo::name(joint), fmt::join(place, ",")),
             "give it in the source's own coordinates, as shipshape rig prints them");
    }
    return marks;
}

void warn_of_doubts(const RiggedFigure& figure, const RigHints& hints, Problems& warnings) {
    std::vector<RiggedJoint> joints = describe_joints(figure);
    std::erase_if(joints, [](const RiggedJoint& joint) { return joint.confidence >= least_sure_confidence; });
    if (!joints.empty()) {
        std::vector<std::string> names;
        std::ranges::transform(joints, std::back_inserter(names), &RiggedJoint::name);
        const RiggedJoint& worst = *std::ranges::min_element(joints, {}, &RiggedJoint::confidence);
        warnings.push_back(
            {"", "rig-unsure",
             fmt::format("{}these joints are guessed: {}",
                         figure.skeleton.are_legs_hidden ? "its legs are hidden, so " : "", some_of(names)),
             fmt::format(
                 "look at shipshape rig --preview FILE.png, and pin any that is wrong, as in --mark {}@{:.4g} --save",
                 worst.name, fmt::join(worst.position, ","))});
    }
    if (std::abs(figure.frame.yaw_deg) > 10 && !hints.faces && !hints.is_turned) {
        warnings.push_back({"", "faces-away",
                            fmt::format("it faces {:.0f}° from +Z, which is a unit's front", figure.frame.yaw_deg),
                            R"(to turn it, give it "faces": "auto" in shipshape.json, or merge it with --faces auto)"});
    }
}

/// A skinned mesh does not follow its node.
void drop_node_motion(Model& model, Problems& warnings) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < model.clips.size(); ++i) {
        const auto moves_node = [](const Track& track) { return track.channel < Channel::weights; };
        if (std::erase_if(model.clips[i].tracks, moves_node) > 0) names.push_back(clip_label(model, i));
    }
    std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
    if (names.empty()) return;
    warnings.push_back({"", "tracks-dropped",
                        "the skeleton now moves the meshes, so their own motion is left out of " + some_of(names),
                        "to keep those clips, do not rig it"});
}

}  // namespace

bool is_statue(const Model& model) {
    return std::ranges::none_of(model.nodes, [](const Node& node) { return node.skin >= 0; }) && !find_humanoid(model);
}

RiggedFigure rig_statue(Model& model, const RigHints& hints, bool adds_clips, Problems& warnings) {
    const Surface surface = statue_surface(model);
    RiggedFigure figure{find_figure_frame(surface, standing_turn(hints.up))};
    figure.surface = figure.frame.to_figure(surface);
    Volume volume(figure.surface);
    if (faces_backward(figure.frame, volume, hints, warnings)) {
        figure.frame = figure.frame.turned_round();
        figure.surface = figure.frame.to_figure(surface);
        volume = Volume(figure.surface);
    }
    figure.skeleton = fit_skeleton(volume, figure.frame.asymmetry, marks_in(figure.frame, volume, hints));
    figure.influences = find_skin_weights(figure.surface, volume, figure.skeleton);
    warn_of_doubts(figure, hints, warnings);
    drop_node_motion(model, warnings);
    add_armature(model, figure, adds_clips ? make_placeholder_clips(figure) : std::vector<FigureClip>());
    return figure;
}

std::vector<RiggedJoint> describe_joints(const RiggedFigure& figure) {
    std::vector<RiggedJoint> joints;
    for (int joint = 0; joint < mixamo::count; ++joint) {
        if (mixamo::is_end(joint)) continue;
        RiggedJoint& own = joints.emplace_back(mixamo::name(joint));
        const double grain_m = std::pow(10.0, std::floor(std::log10(figure.frame.height_m)) - 4);
        std::ranges::transform(figure.frame.to_model(figure.skeleton.joints[joint]), own.position.begin(),
                               [&](double value) { return tidy(grain_m * std::round(value / grain_m)) + 0.0; });
        own.confidence = std::round(100 * figure.skeleton.confidence[joint]) / 100;
    }
    return joints;
}

}  // namespace shipshape
