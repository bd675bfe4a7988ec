#include "contract/blow.h"

#include <algorithm>

#include "contract/gait.h"

namespace shipshape {

std::size_t pose_of_blow(std::span<const WorldPose> poses, const std::vector<Socket>& sockets) {
    const auto advance_m = [&](const WorldPose& pose, std::size_t node) {
        return pose.world[node].translation().z() - poses.front().world[node].translation().z();
    };
    std::vector<double> furthest_m(poses.front().world.size());
    if (furthest_m.empty()) return 0;
    for (const WorldPose& pose : poses) {
        for (std::size_t node = 0; node < furthest_m.size(); ++node)
            furthest_m[node] = std::max(furthest_m[node], advance_m(pose, node));
    }
    std::size_t striker = std::ranges::max_element(furthest_m) - furthest_m.begin();
    const double least_m = furthest_m[striker] / 4;
    for (const char* name : {"hand_r", "weapon_tip"}) {
        const auto socket = std::ranges::find(sockets, name, &Socket::name);
        if (socket != sockets.end() && socket->node >= 0 && furthest_m[socket->node] >= least_m) striker = socket->node;
    }
    // A thrust may be held, and has landed by the start of that.
    const auto has_landed = [&](const WorldPose& pose) {
        return advance_m(pose, striker) >= 0.98 * furthest_m[striker];
    };
    const auto landed = std::ranges::find_if(poses, has_landed);
    return landed == poses.end() ? 0 : landed - poses.begin();
}

std::optional<double> time_of_blow(const Model& model, const Clip& clip, const std::vector<Socket>& sockets) {
    constexpr int steps = 48;
    std::vector<WorldPose> poses;
    poses.reserve(steps + 1);
    for (int step = 0; step <= steps; ++step)
        poses.push_back(world_pose_at(model, clip, duration_s(clip) * step / steps));
    const auto step = static_cast<double>(pose_of_blow(poses, sockets));
    return step > 0 ? std::optional(duration_s(clip) * step / steps) : std::nullopt;
}

}  // namespace shipshape
