#include "edit/in_place.h"

#include <algorithm>

#include "contract/gait.h"

namespace shipshape {
namespace {

void hold_back(const Model& model, const Clip& clip, const Vec3& velocity, Track& track) {
    const int parent = model.nodes[track.node].parent;
    const bool is_cubic = track.interpolation == Interpolation::cubic;
    for (std::size_t key = 0; key < track.times_s.size(); ++key) {
        const double time_s = track.times_s[key];
        const Vec3 local = parent < 0
                               ? velocity
                               : Vec3(world_pose_at(model, clip, time_s).world[parent].linear().inverse() * velocity);
        if (!local.allFinite()) continue;
        const auto subtract = [&](std::size_t tuple, double factor) {
            for (int axis = 0; axis < 3; ++axis) track.keys.at(tuple)[axis] -= static_cast<float>(factor * local[axis]);
        };
        subtract(is_cubic ? (3 * key) + 1 : key, time_s - start_s(clip));
        if (!is_cubic) continue;
        subtract(3 * key, 1);
        subtract((3 * key) + 2, 1);
    }
}

}  // namespace

void remove_root_motion(const Model& model, Clip& clip) {
    const Vec3 travel = travel_m(model, clip);
    const double length_s = duration_s(clip) - start_s(clip);
    if (travel.isZero(0) || length_s <= 0) return;
    const std::optional<double> speed = ground_speed(model, clip);
    // Feet may hang from the root and travel by their own tracks, so every node that still travels is held back.
    for (const int node : parents_first(model)) {
        const auto track = std::ranges::find_if(
            clip.tracks, [&](const Track& t) { return t.node == node && t.channel == Channel::translation; });
        if (track == clip.tracks.end() || std::ranges::equal(track->value(0), track->value(track->times_s.size() - 1)))
            continue;
        const Vec3 moved = world_pose_at(model, clip, duration_s(clip)).world[node].translation() -
                           world_pose_at(model, clip, start_s(clip)).world[node].translation();
        const double share = moved.dot(travel) / travel.squaredNorm();
        if (share > 0.8 && share < 1.25) hold_back(model, clip, travel / length_s, *track);
    }
    if (speed) record_speed(clip, *speed);
}

}  // namespace shipshape
