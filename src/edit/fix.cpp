#include "edit/fix.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "contract/humanoid.h"

namespace shipshape {
namespace {

/// The things that had each fault.
class Faults {
public:
    void note(bool happened, const char* fault, const std::string& thing) {
        if (happened) things_[fault].insert(thing);
    }

    [[nodiscard]] Problems to_warnings() const {
        Problems warnings;
        for (const auto& [fault, things] : things_) {
            warnings.push_back({"", "mended",
                                "fixed " + fault + ", in " + some_of(std::vector(things.begin(), things.end())),
                                "none is needed; correct the source to silence this"});
        }
        return warnings;
    }

private:
    std::map<std::string, std::set<std::string>> things_;
};

/// The validator's own tolerance is a little wider.
constexpr double unit_tolerance = 5e-4;

/// Coarsely quantised input is off by this much and still valid, so it is corrected without a word.
constexpr double quiet_tolerance = 0.012;

/// Scales `vector` to unit length. Returns by how much it was off.
double make_unit(std::span<float> vector, std::size_t axis_if_zero) {
    double length = 0;
    for (const double value : vector) length += value * value;
    length = std::sqrt(length);
    if (std::abs(length - 1) <= unit_tolerance) return 0;
    for (float& value : vector) value = length > 0 ? static_cast<float>(value / length) : 0;
    if (length == 0) vector[axis_if_zero] = 1;
    return std::abs(length - 1);
}

/// Gives a normal of no length the direction of the first triangle that uses it.
bool fill_missing_normals(const Primitive& primitive, Attribute& normals) {
    bool filled = false;
    const Attribute& positions = primitive.positions();
    for (std::size_t i = 0; i < 3 * primitive.triangle_count(); ++i) {
        if (!normals.vec3(primitive.indices[i]).isZero(0)) continue;
        const std::uint32_t* corner = &primitive.indices[i - (i % 3)];
        const Vec3 a = positions.vec3(corner[0]);
        const Eigen::Vector3f face =
            (positions.vec3(corner[1]) - a).cross(positions.vec3(corner[2]) - a).normalized().cast<float>();
        std::ranges::copy(face, normals.at(primitive.indices[i]).begin());
        filled = true;
    }
    return filled;
}

bool fix_directions(Primitive& primitive, const char* name) {
    Attribute* directions = find(primitive.attributes, name);
    if (directions == nullptr) return false;
    const bool is_tangent = directions->width == 4;
    bool was_wrong = !is_tangent && fill_missing_normals(primitive, *directions);
    for (std::size_t v = 0; v < directions->count(); ++v) {
        const std::span<float> direction = directions->at(v);
        was_wrong |= make_unit(direction.first(3), is_tangent ? 0 : 1) > quiet_tolerance;
        if (!is_tangent) continue;
        was_wrong |= std::abs(direction[3]) != 1;
        direction[3] = direction[3] < 0 ? -1 : 1;
    }
    return was_wrong;
}

/// Leaves each vertex's weights summing to one, the greatest first, with no joint twice.
bool fix_influences(Primitive& primitive) {
    std::vector<std::pair<Attribute*, Attribute*>> sets;
    for (const InfluenceSet& set : influence_sets(primitive)) {
        sets.emplace_back(find(primitive.attributes, set.joints->name), find(primitive.attributes, set.weights->name));
    }
    bool was_wrong = false;
    std::size_t most = 1;
    std::vector<std::pair<float, float>> influences;
    for (std::size_t v = 0; v < primitive.vertex_count() && !sets.empty(); ++v) {
        influences.clear();
        double total = 0;
        for (std::size_t i = 0; i < 4 * sets.size(); ++i) {
            const float weight = sets[i / 4].second->at(v)[i % 4];
            const float joint = std::floor(sets[i / 4].first->at(v)[i % 4]);
            if (weight <= 0) continue;
            total += weight;
            const auto same = std::ranges::find(influences, joint, &std::pair<float, float>::second);
            (same == influences.end() ? influences.emplace_back(0.0F, joint) : *same).first += weight;
        }
        was_wrong |= std::abs(total - 1) > 1e-4;
        if (influences.empty()) influences.emplace_back(static_cast<float>(total = 1), 0.0F);
        most = std::max(most, influences.size());
        std::ranges::sort(influences, std::greater());
        influences.resize(4 * sets.size());
        for (std::size_t i = 0; i < influences.size(); ++i) {
            sets[i / 4].second->at(v)[i % 4] = static_cast<float>(influences[i].first / total);
            sets[i / 4].first->at(v)[i % 4] = influences[i].second;
        }
    }
    std::set<std::string> needed;
    for (std::size_t set = 0; set < std::min(sets.size(), (most + 3) / 4); ++set) {
        needed.insert({sets[set].first->name, sets[set].second->name});
    }
    std::erase_if(primitive.attributes, [&](const Attribute& attribute) {
        return (attribute.name.starts_with("JOINTS_") || attribute.name.starts_with("WEIGHTS_")) &&
               !needed.contains(attribute.name);
    });
    return was_wrong;
}

void fix_meshes(Model& model, Faults& faults) {
    std::vector<int> new_index;
    std::vector<Mesh> kept;
    for (std::size_t index = 0; index < model.meshes.size(); ++index) {
        const std::string label = mesh_label(model, index);
        Mesh& mesh = model.meshes[index];
        for (Primitive& primitive : mesh.primitives) {
            faults.note(fix_directions(primitive, "NORMAL"), "normals that were not of unit length", label);
            faults.note(fix_directions(primitive, "TANGENT"), "tangents that were not of unit length", label);
            faults.note(fix_influences(primitive), "skin weights that did not sum to one", label);
        }
        if (!mesh.weights.empty()) mesh.weights.resize(mesh.morph_count());
        faults.note(mesh.primitives.empty(), "a mesh with nothing to draw, by leaving it out", label);
        new_index.push_back(mesh.primitives.empty() ? -1 : static_cast<int>(kept.size()));
        if (!mesh.primitives.empty()) kept.push_back(std::move(mesh));
    }
    model.meshes = std::move(kept);
    for (Node& node : model.nodes) {
        if (node.mesh >= 0) node.mesh = new_index[node.mesh];
    }
}

void fix_nodes(Model& model, Faults& faults) {
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        Node& node = model.nodes[index];
        const std::string label = node_label(model, index);
        const Mesh* mesh = node.mesh < 0 ? nullptr : &model.meshes[node.mesh];
        if (mesh == nullptr) node.instances.clear();
        if (!node.weights.empty()) node.weights.resize(mesh == nullptr ? 0 : mesh->morph_count());
        const auto is_rigid = [](const Primitive& primitive) { return influence_sets(primitive).empty(); };
        if (node.skin >= 0 && (mesh == nullptr || std::ranges::all_of(mesh->primitives, is_rigid))) {
            faults.note(true, "a skin on a node that has no weighted mesh", label);
            node.skin = -1;
        }
        if (const double length = node.rest.rotation.norm(); std::abs(length - 1) > 0.005) {
            faults.note(true, "a rotation that was not of unit length", label);
            node.rest.rotation = std::isnormal(length) ? node.rest.rotation.normalized() : Quat::Identity();
        }
    }
    for (Skin& skin : model.skins) {
        const auto hangs_from_skeleton = [&](int node) { return hangs_from(model, node, skin.skeleton); };
        if (skin.skeleton < 0 || std::ranges::all_of(skin.joints, hangs_from_skeleton)) continue;
        faults.note(true, "a skeleton root that was not above all its joints", node_label(model, skin.skeleton));
        skin.skeleton = -1;
    }
}

void fix_scenes(Model& model) {
    for (Scene& scene : model.scenes) {
        std::set<int> seen;
        std::erase_if(scene.roots,
                      [&](int node) { return model.nodes[node].parent >= 0 || !seen.insert(node).second; });
    }
    if (!model.scenes.empty() || model.nodes.empty()) return;
    model.scene = 0;
    Scene& scene = model.scenes.emplace_back();
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].parent < 0) scene.roots.push_back(node);
    }
}

/// Two keys at one time are a jump. The earlier moves back by the least that a float can, which keeps the duration.
bool separate_key_times(std::vector<float>& times) {
    if (std::ranges::adjacent_find(times) == times.end()) return false;
    for (std::size_t i = times.size() - 1; i-- > 0;) {
        times[i] = std::max(std::min(times[i], std::nextafter(times[i + 1], -1.0F)), std::min(times[i], 0.0F));
    }
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] <= times[i - 1]) times[i] = std::max(std::nextafter(times[i - 1], 1e30F), times[i - 1] + 1e-9F);
    }
    return true;
}

void fix_clip(const Model& model, Clip& clip, const std::string& label, Faults& faults) {
    std::set<std::tuple<int, Channel, std::string>> targets;
    const std::size_t dropped = std::erase_if(clip.tracks, [&](const Track& track) {
        if (!targets.emplace(track.node, track.channel, track.pointer).second) return true;
        if (track.channel != Channel::weights) return false;
        const int mesh = model.nodes[track.node].mesh;
        return mesh < 0 || model.meshes[mesh].morph_count() != track.keys.width;
    });
    faults.note(dropped > 0, "tracks that repeat another or drive no morph, by leaving them out", label);
    for (Track& track : clip.tracks) {
        faults.note(separate_key_times(track.times_s), "key times that were repeated", label);
        if (track.channel != Channel::rotation) continue;
        const std::size_t step = track.interpolation == Interpolation::cubic ? 3 : 1;
        for (std::size_t key = step / 2; key < track.keys.count(); key += step) {
            faults.note(make_unit(track.keys.at(key), 3) > quiet_tolerance,
                        "rotation keys that were not of unit length", label);
        }
    }
    faults.note(clip.tracks.empty(), "a clip that drives nothing, by leaving it out", label);
}

}  // namespace

Problems fix_model(Model& model) {
    Faults faults;
    fix_meshes(model, faults);
    fix_nodes(model, faults);
    fix_scenes(model);
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip)
        fix_clip(model, model.clips[clip], clip_label(model, clip), faults);
    std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
    for (const Clip& clip : model.clips) {
        // The specification forbids a matrix on a node that a clip drives.
        for (const Track& track : clip.tracks) {
            if (track.channel < Channel::weights) model.nodes[track.node].matrix.reset();
        }
    }
    return faults.to_warnings();
}

}  // namespace shipshape
