#include "contract/humanoid.h"

#include <algorithm>

#include "base/text.h"
#include "contract/names.h"
#include "contract/own_extras.h"

namespace shipshape {
namespace {

/// Takes `left`, `l`, `right` or `r` out of `words`, and returns `.l`, `.r` or nothing.
std::string take_side(std::vector<std::string>& words) {
    for (std::string& word : words) {
        for (const std::string_view side : {"left", "right"}) {
            if (word != side.substr(0, 1) && !word.starts_with(side)) continue;
            word.erase(0, side.size());
            return "." + std::string(side.substr(0, 1));
        }
    }
    return "";
}

std::string usual_spelling(std::string stem, bool is_biped) {
    static const std::map<std::string, std::string> spellings{
        {"pelvis", "hips"},    {"hip", "hips"},        {"clavicle", "shoulder"}, {"collar", "shoulder"},
        {"arm", "upperarm"},   {"uparm", "upperarm"},  {"lowerarm", "forearm"},  {"upleg", "thigh"},
        {"upperleg", "thigh"}, {"leg", "shin"},        {"lowerleg", "shin"},     {"calf", "shin"},
        {"ankle", "foot"},     {"toe", "toes"},        {"toebase", "toes"},      {"ball", "toes"},
        {"neck1", "neck"},     {"necktwist1", "neck"}, {"toe0", "toes"},         {"shldr", "upperarm"}};
    constexpr std::array fingers{"thumb", "index", "middle", "ring", "pinky"};
    for (const auto& [other, usual] :
         {std::pair{"little", "pinky"}, {"metacarpal", "1"}, {"proximal", "1"}, {"intermediate", "2"}, {"distal", "3"}})
        stem = replaced(stem, other, usual);
    if (stem.size() == 4 && stem.starts_with("mid")) stem.insert(3, "dle");
    // 3ds Max counts fingers from the thumb, and then their bones from nothing.
    if (stem.starts_with("finger") && stem.size() > 6 && stem.size() < 9 && stem[6] >= '0' && stem[6] <= '4' &&
        is_biped)
        return fingers.at(stem[6] - '0') + std::string(1, stem.size() == 7 ? '1' : static_cast<char>(stem[7] + 1));
    for (const std::string_view finger : fingers) {
        for (const std::string_view prefix : {"hand", "finger", "f"}) {
            if (stem.starts_with(prefix) && stem.substr(prefix.size()).starts_with(finger))
                stem.erase(0, prefix.size());
        }
    }
    const auto found = spellings.find(stem);
    return found == spellings.end() ? stem : found->second;
}

int common_ancestor(const Model& model, int a, int b) {
    while (a >= 0 && !hangs_from(model, b, a)) a = model.nodes[a].parent;
    return a;
}

}  // namespace

std::string bone_key(std::string_view name) {
    std::vector<std::string> words = words_of(without_rig_prefix(name));
    const auto drop = [&](const std::vector<std::string>& prefix) {
        if (words.size() <= prefix.size() || !std::equal(prefix.begin(), prefix.end(), words.begin())) return false;
        words.erase(words.begin(), words.begin() + std::ssize(prefix) +
                                       (words.size() > prefix.size() + 1 && words[prefix.size()][0] <= '9' ? 1 : 0));
        return true;
    };
    // Mixamo's prefix once a loader has stripped its colon; then VRoid's, Character Creator's, and 3ds Max's. Some have
    // a number.
    static_cast<void>(drop({"mixamorig"}) || drop({"j", "bip", "c"}) || drop({"j", "bip"}) || drop({"cc", "base"}) ||
                      drop({"character"}));
    const bool is_biped = drop({"bip"}) || lower_case(name).starts_with("bip01");
    const std::string side = take_side(words);
    std::string stem;
    for (const std::string& word : words)
        stem += word.size() > 1 && word[0] == '0' && !(is_biped && stem == "finger") ? word.substr(1) : word;
    return usual_spelling(stem, is_biped) + side;
}

void declare_bone(Node& node, std::string_view name) {
    set_own_extra(node.carried, "bone", name);
}

std::map<std::string, int> nodes_by_key(const Model& model) {
    const std::vector<bool> is_bone = bone_flags(model);
    const auto declared = [&](int node) { return own_extra(model.nodes[node].carried, "bone"); };
    const auto rank = [&](int node) {
        return declared(node).is_string() ? -1 : is_bone[node] ? 0 : model.nodes[node].mesh < 0 ? 1 : 2;
    };
    std::map<std::string, int> nodes;
    for (const int node : parents_first(model)) {
        // A skinned mesh is not where its node is.
        if (rank(node) > 0 && model.nodes[node].skin >= 0) continue;
        int& best = nodes
                        .try_emplace(
                            bone_key(rank(node) < 0 ? declared(node).get<std::string>() : model.nodes[node].name), node)
                        .first->second;
        if (rank(node) < rank(best)) best = node;
    }
    nodes.erase("");
    return nodes;
}

int Humanoid::bone(const std::string& key) const {
    const auto found = bones.find(key);
    return found == bones.end() ? -1 : found->second;
}

bool hangs_from(const Model& model, int node, int ancestor) {
    while (node >= 0 && node != ancestor) node = model.nodes[node].parent;
    return node >= 0;
}

std::optional<Humanoid> find_humanoid(const Model& model) {
    Humanoid humanoid{nodes_by_key(model)};
    for (const std::string limb : limb_keys) {
        if (humanoid.bone(limb + ".l") < 0 || humanoid.bone(limb + ".r") < 0) return std::nullopt;
    }
    humanoid.hips = common_ancestor(model, humanoid.bone("thigh.l"), humanoid.bone("thigh.r"));
    const int chest = common_ancestor(model, humanoid.bone("upperarm.l"), humanoid.bone("upperarm.r"));
    if (humanoid.hips < 0 || chest < 0) return std::nullopt;
    humanoid.hips = common_ancestor(model, humanoid.hips, chest);
    if (humanoid.hips < 0) return std::nullopt;
    for (int node = chest; node != humanoid.hips; node = model.nodes[node].parent)
        humanoid.spine.insert(humanoid.spine.begin(), node);
    return humanoid;
}

bool stands_askew(const Humanoid& humanoid, const WorldPose& world_pose) {
    const auto across = [&](const std::string& key) {
        return Vec3(world_pose.world[humanoid.bone(key + ".l")].translation() -
                    world_pose.world[humanoid.bone(key + ".r")].translation());
    };
    const Vec3 left = across("thigh").normalized();
    const auto agrees = [&](const std::string& key) { return angle_deg(left, across(key)) < 1; };
    return left.cwiseAbs().maxCoeff() < std::cos(radians(2.9)) && agrees("upperarm") &&
           (agrees("forearm") || agrees("shin"));
}

}  // namespace shipshape
