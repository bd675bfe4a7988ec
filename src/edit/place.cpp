#include "edit/place.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "contract/gait.h"
#include "contract/humanoid.h"
#include "contract/own_extras.h"

namespace shipshape {
namespace {

/// Anticlockwise from +Z, seen from above.
double facing_deg(const Model& model, Facing faces, const Quat& standing) {
    if (faces != Facing::by_skeleton) return 90.0 * static_cast<int>(faces);
    const std::optional<Humanoid> humanoid = find_humanoid(model);
    if (!humanoid)
        fail("which way it faces cannot be told, since it has no humanoid skeleton", "say which: +X, -X, +Z or -Z");
    const WorldPose rest = rest_world_pose(model);
    const Vec3 left =
        rest.world[humanoid->bone("thigh.l")].translation() - rest.world[humanoid->bone("thigh.r")].translation();
    const Vec3 front = (standing * left).cross(Vec3::UnitY());
    const double yaw_deg = std::atan2(front.x(), front.z()) / radians(1);
    return stands_askew(*humanoid, rest) ? yaw_deg : 90 * std::round(yaw_deg / 90);
}

Box turned_bounds(const Model& model, const Quat& turn) {
    WorldPose pose = rest_world_pose(model);
    for (Affine& world : pose.world) world = turn * world;
    const std::vector<bool> is_shown = shown_nodes(model);
    Box bounds;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (is_shown[node]) bounds.extend(node_bounds(model, pose, node));
    }
    return bounds;
}

Trs placing_transform(const Model& model, const Placement& placement) {
    const Quat standing = standing_turn(placement.up);
    const auto [x, y, z] = placement.turn_deg;
    if (!std::isfinite(x + y + z)) fail("the turn is not a number", "give it in degrees");
    Trs trs{.rotation = turn_about(Vec3::UnitZ(), z) * turn_about(Vec3::UnitY(), y) * turn_about(Vec3::UnitX(), x) *
                        turn_about(Vec3::UnitY(), -facing_deg(model, placement.faces, standing)) * standing};
    if (!placement.height_m && !placement.ground) return trs;
    const Box bounds = turned_bounds(model, trs.rotation);
    if (bounds.isEmpty() || (placement.height_m && bounds.sizes().y() == 0))
        fail("it has no height to stand or scale by", "leave out ground and height for it");
    if (placement.height_m) {
        if (std::isnan(*placement.height_m) || *placement.height_m < 0.001 || *placement.height_m > 100'000)
            fail("the height is out of range", "give it in metres, from 0.001 to 100,000");
        trs.scale *= *placement.height_m / bounds.sizes().y();
    }
    if (placement.ground)
        trs.translation = -(trs.scale.x() * Vec3(bounds.center().x(), bounds.min().y(), bounds.center().z()));
    return trs;
}

/// Scenes may share roots, so with several, each root gets a parent of its own.
void put_under(Model& model, const Trs& trs) {
    std::map<int, int> parent_of;
    for (Scene& scene : model.scenes) {
        for (int& root : scene.roots) {
            const auto [entry, is_new] = parent_of.try_emplace(model.scenes.size() == 1 ? 0 : root, 0);
            if (is_new) entry->second = add_node(model, {.name = "placement", .rest = trs}, -1);
            if (std::exchange(model.nodes[root].parent, entry->second) < 0)
                model.nodes[entry->second].children.push_back(root);
            root = entry->second;
        }
        scene.roots.erase(std::ranges::unique(scene.roots).begin(), scene.roots.end());
    }
    for (Clip& clip : model.clips) {
        if (const std::optional<double> speed = recorded_speed(clip)) record_speed(clip, *speed * trs.scale.x());
    }
}

int find_bone(const Model& model, const AddedSocket& socket) {
    const std::vector<bool> is_bone = bone_flags(model);
    int found = -1;
    std::vector<std::string> bones;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].name == socket.bone && (found < 0 || (is_bone[node] && !is_bone[found]))) found = node;
        if (is_bone[node]) bones.push_back(node_label(model, node));
    }
    if (found >= 0) return found;
    const std::map<std::string, int> by_key = nodes_by_key(model);
    if (const auto spelt = by_key.find(bone_key(socket.bone)); spelt != by_key.end()) return spelt->second;
    fail("there is no bone " + json_string(socket.bone) + " for the socket " + socket.name,
         (bones.empty() ? "leave the bone out, or name a node" : "use one of " + some_of(bones)) +
             "; shipshape inspect --nodes lists them all");
}

void add_socket(Model& model, const AddedSocket& socket) {
    const int bone = socket.bone.empty() ? -1 : find_bone(model, socket);
    const Affine world = bone < 0 ? Affine::Identity() : rest_world_pose(model).world[bone];
    // What a game hangs on it should not inherit a rig's centimetres.
    const Trs rest{world.linear().inverse() * Vec3(socket.offset_m.data()), Quat::Identity(),
                   world.linear().colwise().norm().cwiseInverse()};
    if (!to_matrix(rest).matrix().allFinite())
        fail("the bone " + socket.bone + " has no size, so it cannot hold a socket", "use another bone");
    Node node{.name = socket.name, .rest = rest};
    set_own_extra(node.carried, "socket", socket.name);
    const int added = add_node(model, std::move(node), bone);
    if (bone < 0 && !model.scenes.empty()) model.scenes[std::max(model.scene, 0)].roots.push_back(added);
}

}  // namespace

Quat standing_turn(Up up) {
    constexpr std::array<std::array<double, 2>, 6> about_x_and_z{
        {{0, 0}, {-90, 0}, {0, 90}, {0, 180}, {90, 0}, {0, -90}}};
    const auto [x, z] = about_x_and_z.at(static_cast<std::size_t>(up));
    return turn_about(Vec3::UnitX(), x) * turn_about(Vec3::UnitZ(), z);
}

Affine place(Model& model, const Placement& placement) {
    const Trs trs = placing_transform(model, placement);
    if (!to_matrix(trs).isApprox(Affine::Identity(), 1e-9)) put_under(model, trs);
    for (const AddedSocket& socket : placement.sockets) add_socket(model, socket);
    return to_matrix(trs);
}

}  // namespace shipshape
