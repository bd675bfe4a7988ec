#include "contract/gait.h"

#include <algorithm>
#include <ranges>

#include "contract/humanoid.h"
#include "contract/own_extras.h"

namespace shipshape {
namespace {

// As shares of the model's height.
constexpr double sole_share = 0.06;
constexpr double contact_share = 0.015;
constexpr double least_travel_share = 0.03;

constexpr std::size_t most_sole_vertices = 200;
constexpr int steps = 60;

double median(std::vector<double> values) {
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

double lowest(const std::vector<Vec3>& points) {
    return std::ranges::min(points, {}, [](const Vec3& point) { return point.y(); }).y();
}

/// The median over the moments at which some vertex is on the ground at both ends of a step.
std::optional<double> planted_speed(const Model& model, const Clip& clip, double length_s) {
    const GroundContacts soles(model);
    std::vector<std::vector<Vec3>> frames;
    std::vector<double> lows;
    for (int step = 0; step <= steps; ++step) {
        frames.push_back(soles.in(world_pose_at(model, clip, start_s(clip) + (length_s * step / steps))));
        if (frames.back().empty()) return std::nullopt;
        lows.push_back(lowest(frames.back()));
    }
    const double margin_m = contact_share * soles.height_m();
    std::vector<double> along_x;
    std::vector<double> along_z;
    for (int step = 0; step < steps; ++step) {
        if (lows[step] > std::ranges::min(lows) + (3 * margin_m)) continue;
        std::vector<double> x;
        std::vector<double> z;
        for (std::size_t v = 0; v < frames[step].size(); ++v) {
            const Vec3& from = frames[step][v];
            const Vec3& to = frames[step + 1][v];
            if (from.y() > lows[step] + (margin_m / 3) || to.y() > lows[step + 1] + margin_m) continue;
            x.push_back(to.x() - from.x());
            z.push_back(to.z() - from.z());
        }
        if (x.empty()) continue;
        along_x.push_back(median(x));
        along_z.push_back(median(z));
    }
    if (along_x.empty()) return std::nullopt;
    const double stride_m = steps * std::hypot(median(along_x), median(along_z));
    return stride_m > least_travel_share * soles.height_m() ? std::optional(stride_m / length_s) : std::nullopt;
}

/// The same of a humanoid's ankles, each while it is at its lowest.
std::optional<double> ankle_speed(const Model& model, const Clip& clip, double length_s) {
    const std::optional<Humanoid> humanoid = find_humanoid(model);
    if (!humanoid || humanoid->bone("foot.l") < 0 || humanoid->bone("foot.r") < 0) return std::nullopt;
    std::array<std::vector<Vec3>, 2> paths;
    for (int step = 0; step <= steps; ++step) {
        const WorldPose pose = world_pose_at(model, clip, start_s(clip) + (length_s * step / steps));
        paths[0].emplace_back(pose.world[humanoid->bone("foot.l")].translation());
        paths[1].emplace_back(pose.world[humanoid->bone("foot.r")].translation());
    }
    const double margin_m = contact_share * rest_bounds(model).sizes().y() / 2;
    const double ground_m = std::min(lowest(paths[0]), lowest(paths[1])) + margin_m;
    std::vector<double> along_x;
    std::vector<double> along_z;
    for (const std::vector<Vec3>& path : paths) {
        for (int step = 0; step < steps; ++step) {
            if (std::max(path[step].y(), path[step + 1].y()) > ground_m) continue;
            along_x.push_back(path[step + 1].x() - path[step].x());
            along_z.push_back(path[step + 1].z() - path[step].z());
        }
    }
    if (along_x.size() < steps / 5) return std::nullopt;
    const double stride_m = steps * std::hypot(median(along_x), median(along_z));
    return stride_m > 20 * margin_m ? std::optional(stride_m / length_s) : std::nullopt;
}

}  // namespace

GroundContacts::GroundContacts(const Model& model) : model_(model) {
    const Box bounds = rest_bounds(model);
    if (bounds.isEmpty()) return;
    height_m_ = bounds.sizes().y();
    const WorldPose rest = rest_world_pose(model);
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        const Node& node = model.nodes[index];
        if (node.mesh < 0) continue;
        const std::vector<Affine> joints =
            node.skin < 0 ? std::vector<Affine>() : joint_matrices(model.skins[node.skin], rest);
        for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
            std::vector<Vec3> points;
            deform(primitive, {}, joints, rest.world[index], points);
            std::vector<std::uint32_t> low;
            for (std::uint32_t v = 0; v < points.size(); ++v) {
                if (points[v].y() <= bounds.min().y() + (sole_share * height_m_)) low.push_back(v);
            }
            std::vector<std::uint32_t> picks;
            for (std::size_t i = 0; i < low.size(); i += 1 + (low.size() / most_sole_vertices)) picks.push_back(low[i]);
            if (picks.empty()) continue;
            Primitive& piece = pieces_.emplace_back(index, Primitive()).second;
            for (const Attribute& attribute : primitive.attributes)
                piece.attributes.push_back({gathered(attribute, picks), attribute.name});
        }
    }
}

std::vector<Vec3> GroundContacts::in(const WorldPose& world_pose) const {
    std::vector<Vec3> points;
    for (const auto& [node, piece] : pieces_) {
        const int skin = model_.nodes[node].skin;
        deform(piece, {}, skin < 0 ? std::vector<Affine>() : joint_matrices(model_.skins[skin], world_pose),
               world_pose.world[node], points);
    }
    return points;
}

WorldPose world_pose_at(const Model& model, const Clip& clip, double time_s) {
    Pose pose = rest_pose(model);
    play(clip, time_s, pose);
    return resolve(model, pose);
}

// Limbs end wherever the last pose puts them, so the trunk is taken to be the moved node with most nodes under it.
Vec3 travel_m(const Model& model, const Clip& clip) {
    std::vector<std::size_t> carried(model.nodes.size(), 1);
    const std::vector<int> order = parents_first(model);
    for (const int node : std::views::reverse(order)) {
        if (const int parent = model.nodes[node].parent; parent >= 0) carried[parent] += carried[node];
    }
    const WorldPose first = world_pose_at(model, clip, start_s(clip));
    const WorldPose last = world_pose_at(model, clip, duration_s(clip));
    Vec3 travel = Vec3::Zero();
    // A hand or a foot that ends elsewhere has not carried the model.
    std::size_t most = model.nodes.size() / 5;
    for (const Track& track : clip.tracks) {
        if (track.channel != Channel::translation || carried[track.node] <= most ||
            std::ranges::equal(track.value(0), track.value(track.times_s.size() - 1)))
            continue;
        Vec3 moved = last.world[track.node].translation() - first.world[track.node].translation();
        moved.y() = 0;
        if (moved.norm() <= 1e-4 * (1 + first.world[track.node].translation().norm())) continue;
        travel = moved;
        most = carried[track.node];
    }
    return travel;
}

std::optional<double> recorded_speed(const Clip& clip) {
    const Json speed = own_extra(clip.carried, "speed");
    return speed.is_number() ? std::optional(speed.get<double>()) : std::nullopt;
}

void record_speed(Clip& clip, double metres_per_second) {
    set_own_extra(clip.carried, "speed", metres_per_second);
}

std::optional<double> ground_speed(const Model& model, const Clip& clip) {
    if (const std::optional<double> speed = recorded_speed(clip)) return speed;
    const double length_s = duration_s(clip) - start_s(clip);
    if (length_s <= 0) return std::nullopt;
    const double travelled_m = travel_m(model, clip).norm();
    if (travelled_m > 0 && travelled_m > least_travel_share * model_size_m(model)) return travelled_m / length_s;
    // Soles are the finer measure, unless they are not soles: a base plate or a hem that swings with the feet.
    constexpr double most_ratio = 1.35;
    const std::optional<double> soles = planted_speed(model, clip, length_s);
    const std::optional<double> ankles = ankle_speed(model, clip, length_s);
    return ankles && (!soles || *soles > most_ratio * *ankles || *ankles > most_ratio * *soles) ? ankles : soles;
}

}  // namespace shipshape
