#include "contract/palms.h"

#include <algorithm>

#include "contract/grip.h"
#include "contract/humanoid.h"
#include "contract/names.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// The middle of the box round the skin that a hand and its fingers move.
std::optional<Vec3> middle_of_hand(const Model& model, const WorldPose& rest, int hand) {
    Box box;
    std::vector<Vec3> points;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].mesh < 0 || model.nodes[node].skin < 0) continue;
        const Skin& skin = model.skins[model.nodes[node].skin];
        std::vector<bool> is_of_hand;
        is_of_hand.reserve(skin.joints.size());
        for (const int joint : skin.joints) is_of_hand.push_back(hangs_from(model, joint, hand));
        const std::vector<Affine> joints = joint_matrices(skin, rest);
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            const std::vector<InfluenceSet> sets = influence_sets(primitive);
            points.clear();
            deform(primitive, rest.weights[node], joints, rest.world[node], points);
            for (std::size_t v = 0; v < points.size() && !sets.empty(); ++v) {
                double weight = 0;
                for (std::size_t i = 4 * v; i < 4 * (v + 1); ++i) {
                    const float own = sets[0].weights->values[i];
                    weight += own > 0 && is_of_hand[static_cast<std::size_t>(sets[0].joints->values[i])] ? own : 0;
                }
                if (weight > 0.6) box.extend(points[v]);
            }
        }
    }
    return box.isEmpty() ? std::nullopt : std::optional(Vec3(box.center()));
}

/// A node that the rig's maker has put there for a weapon.
bool is_weapon_slot(const Node& node) {
    const std::string name = normalised(node.name);
    return node.mesh < 0 && std::ranges::any_of(
                                std::array{"slot", "socket", "grip"},
                                [&](const char* word) { return name.find(word) != std::string::npos; });
}

Palm palm_of(const Model& model, const WorldPose& rest, const std::map<std::string, int>& bones, int hand,
             const std::string& side) {
    const auto place = [&](int node) { return Vec3(rest.world[node].translation()); };
    const auto finger = [&](const char* key) {
        const auto found = bones.find(key + ("." + side));
        return found == bones.end() ? std::nullopt : std::optional(place(found->second));
    };
    const Vec3 wrist = place(hand);
    const int arm = model.nodes[hand].parent;
    const Vec3 forearm = arm < 0 ? Vec3::Zero() : Vec3(wrist - place(arm));
    const std::optional<Vec3> knuckle = finger("middle1") ? finger("middle1") : finger("index1");
    const std::optional<Vec3> middle = knuckle ? knuckle : middle_of_hand(model, rest, hand);
    Vec3 fingers = knuckle ? Vec3(*knuckle - wrist) : forearm;
    fingers = fingers.norm() > 0 ? fingers.normalized() : Vec3::UnitZ().eval();

    // In a T-pose or an A-pose, the thumbs are to the front. An arm that points there has its thumb up.
    Vec3 thumb = std::abs(fingers.z()) < 0.8 ? Vec3::UnitZ() : Vec3::UnitY();
    const std::optional<Vec3> index = finger("index1");
    if (const std::optional<Vec3> outer = finger("pinky1") ? finger("pinky1") : finger("ring1"); index && outer)
        thumb = *index - *outer;
    thumb -= thumb.dot(fingers) * fingers;
    thumb = thumb.norm() > 0 ? thumb.normalized() : fingers.unitOrthogonal();

    Palm palm{"hand_" + side, hand, middle.value_or(wrist), grip_rotation(thumb, fingers)};
    if (knuckle)
        palm.origin +=
            (*knuckle - wrist).norm() * ((side == "r" ? 0.3 : -0.3) * thumb.cross(fingers) - (0.1 * fingers));
    if (is_weapon_slot(model.nodes[hand])) palm.origin = wrist;
    for (const int child : model.nodes[hand].children) {
        if (is_weapon_slot(model.nodes[child])) palm.origin = place(child);
    }
    return palm;
}

}  // namespace

std::vector<Palm> find_palms(const Model& model, std::span<const Socket> sockets) {
    const std::map<std::string, int> bones = nodes_by_key(model);
    const WorldPose rest = rest_world_pose(model);
    std::vector<Palm> palms;
    for (const std::string side : {"r", "l"}) {
        const auto socket = std::ranges::find(sockets, "hand_" + side, &Socket::name);
        const auto bone = bones.find("hand." + side);
        const int hand = socket != sockets.end() ? socket->node : bone != bones.end() ? bone->second : -1;
        if (hand >= 0) palms.push_back(palm_of(model, rest, bones, hand, side));
    }
    return palms;
}

}  // namespace shipshape
