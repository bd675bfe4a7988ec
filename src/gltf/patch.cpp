#include "gltf/patch.h"

#include <fmt/format.h>

#include "base/json.h"
#include "gltf/glb.h"
#include "gltf/node_json.h"
#include "gltf/vocabulary.h"
#include "model/node_pointer.h"

namespace shipshape {
namespace {

void move_member(Json& from, Json& to, const char* key) {
    if (!from.contains(key)) return;
    to[key] = std::move(from[key]);
    from.erase(key);
}

void move_mesh(Json& from, Json& to) {
    for (const char* key : {"mesh", "skin", "weights"}) move_member(from, to, key);
    if (!from.contains("extensions") || !from["extensions"].contains(instancing_extension)) return;
    move_member(from["extensions"], to["extensions"], instancing_extension);
    if (from["extensions"].empty()) from.erase("extensions");
}

void follow_meshes(Json& document, const std::map<int, int>& new_holders) {
    if (!document.contains("animations")) return;
    const Json::json_pointer pointer(fmt::format("/extensions/{}/pointer", pointer_extension));
    for (Json& animation : document["animations"]) {
        if (!animation.contains("channels")) continue;
        for (Json& channel : animation["channels"]) {
            Json& target = channel["target"];
            if (!target.is_object() || (target.value("path", Json()) != "weights" && !target.contains(pointer)))
                continue;
            for (const auto& [from, to] : new_holders) {
                if (target.value("node", Json()) == from) target["node"] = to;
                if (target.value(pointer, Json()) == to_text(NodePointer{from, "weights"}))
                    target[pointer] = to_text(NodePointer{to, "weights"});
            }
        }
    }
}

void put_list(Json& object, const char* key, const std::vector<int>& list) {
    object.erase(key);
    if (!list.empty()) object[key] = list;
}

void patch_node(const Node& before, const Node& after, Json& object) {
    if (after.name != before.name) object["name"] = after.name;
    if (after.children != before.children) put_list(object, "children", after.children);
    if (after.carried.extras != before.carried.extras) object["extras"] = from_json_text(after.carried.extras);
    if (to_matrix(after.rest).matrix() == to_matrix(before.rest).matrix()) return;
    for (const char* key : {"matrix", "translation", "rotation", "scale"}) object.erase(key);
    put_transform(after, object);
}

}  // namespace

Bytes patch_nodes(const Blob& glb, const Model& before, const Model& after, const std::map<int, int>& new_holders) {
    const GlbChunks chunks = split_glb(glb);
    const Json original = parse_json(chunks.json.view());
    Json document = original;
    for (std::size_t i = 0; i < after.nodes.size(); ++i) {
        Json& object = document["nodes"][i];
        if (object.is_null()) object = Json::object();
        patch_node(i < before.nodes.size() ? before.nodes[i] : Node(), after.nodes[i], object);
    }
    for (const auto& [from, to] : new_holders) move_mesh(document["nodes"][from], document["nodes"][to]);
    follow_meshes(document, new_holders);
    for (std::size_t i = 0; i < after.scenes.size(); ++i) {
        if (after.scenes[i].roots != before.scenes[i].roots)
            put_list(document["scenes"][i], "nodes", after.scenes[i].roots);
    }
    if (document == original) return {glb.view().begin(), glb.view().end()};
    return join_glb(to_json_text(document), chunks.binary.view());
}

}  // namespace shipshape
