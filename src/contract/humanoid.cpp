#include "contract/humanoid.h"

#include <algorithm>

#include "contract/names.h"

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

std::string usual_spelling(std::string stem) {
    static const std::map<std::string, std::string> spellings{
        {"pelvis", "hips"},    {"hip", "hips"},       {"clavicle", "shoulder"}, {"collar", "shoulder"},
        {"arm", "upperarm"},   {"uparm", "upperarm"}, {"lowerarm", "forearm"},  {"upleg", "thigh"},
        {"upperleg", "thigh"}, {"leg", "shin"},       {"lowerleg", "shin"},     {"calf", "shin"},
        {"ankle", "foot"},     {"toe", "toes"},       {"toebase", "toes"},      {"ball", "toes"},
        {"neck1", "neck"}};
    for (const std::string_view finger : {"thumb", "index", "middle", "ring", "pinky"}) {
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
    // Loaders strip the colon from Mixamo's prefix, which may carry a number.
    if (words.size() > 1 && words.front() == "mixamorig")
        words.erase(words.begin(), words.begin() + (words.size() > 2 && words[1][0] <= '9' ? 2 : 1));
    const std::string side = take_side(words);
    std::string stem;
    for (const std::string& word : words) stem += word.size() > 1 && word[0] == '0' ? word.substr(1) : word;
    return usual_spelling(stem) + side;
}

std::map<std::string, int> nodes_by_key(const Model& model) {
    const std::vector<bool> is_bone = bone_flags(model);
    const auto rank = [&](int node) { return is_bone[node] ? 0 : model.nodes[node].mesh < 0 ? 1 : 2; };
    std::map<std::string, int> nodes;
    for (const int node : parents_first(model)) {
        int& best = nodes.try_emplace(bone_key(model.nodes[node].name), node).first->second;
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

}  // namespace shipshape
