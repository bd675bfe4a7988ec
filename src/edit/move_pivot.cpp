#include "edit/move_pivot.h"

#include <algorithm>

#include "base/error.h"

namespace shipshape {
namespace {

// A tenth of the limits of `verify`.
constexpr double settled_share = 0.002;
constexpr double settled_deg = 0.15;

/// Authors put a wheel's pivot anywhere across its width, and a rotor's at the foot of its mast.
constexpr double settled_along_share = 0.5;

}  // namespace

void set_rest(Model& model, int node, const Affine& matrix) {
    const Trs trs = to_trs(matrix);
    if (!matrix.matrix().allFinite() || !to_matrix(trs).linear().isApprox(matrix.linear(), 1e-4)) {
        fail(node_label(model, node) + " cannot keep its place, since it is turned under an uneven or zero scale",
             "apply the scales in the source, and export it again");
    }
    model.nodes[node].rest = trs;
    model.nodes[node].matrix.reset();
}

bool is_animated(const Model& model, int node) {
    const auto moves_it = [&](const Track& track) { return track.node == node && track.channel < Channel::weights; };
    return std::ranges::any_of(model.clips,
                               [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, moves_it); });
}

bool move_pivot_to_fit(Model& model, const Part& part, const HubFit& fit) {
    const bool is_aligned = fit.tilt_deg <= settled_deg;
    if (fit.off_share <= settled_share && is_aligned && fit.along_share <= settled_along_share) return false;
    std::vector<int> touched = model.nodes[part.node].children;
    touched.push_back(part.node);
    const std::vector<bool> is_bone = bone_flags(model);
    for (const int node : touched) {
        if (!is_animated(model, node) && !is_bone[node]) continue;
        fail("the pivot of " + node_label(model, part.node) + " cannot be moved, since a clip or a skin depends on " +
                 node_label(model, node),
             "move that pivot in the program that made the clip");
    }

    const Trs before = model.nodes[part.node].rest;
    Trs after{before.translation + before.rotation * fit.shaft.hub, before.rotation, before.scale};
    if (!is_aligned) {
        after.rotation = (before.rotation * shortest_turn(part.joint.axis, fit.shaft.direction)).normalized();
        // An uneven scale belongs to the old axes, so it goes to the children.
        if (!before.scale.isConstant(before.scale.x(), 1e-6)) after.scale.setOnes();
    }
    const Affine change = to_matrix(after).inverse() * to_matrix(before);
    for (const int child : model.nodes[part.node].children)
        set_rest(model, child, change * to_matrix(model.nodes[child].rest));
    model.nodes[part.node].rest = after;
    model.nodes[part.node].matrix.reset();
    return true;
}

}  // namespace shipshape
