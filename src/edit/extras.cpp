#include "edit/extras.h"

#include "base/json.h"
#include "platform/wildcard.h"

namespace shipshape {
namespace {

bool is_needed(const std::string& key) {
    return key == "shipshape" || key == "targetNames";
}

void for_each_extras(auto& model, const auto& visit) {
    visit(model.asset.extras);
    visit(model.carried.extras);
    for (auto& node : model.nodes) visit(node.carried.extras);
    for (auto& skin : model.skins) visit(skin.carried.extras);
    for (auto& scene : model.scenes) visit(scene.carried.extras);
    for (auto& clip : model.clips) visit(clip.carried.extras);
    for (auto& material : model.materials) visit(material.extras);
    for (auto& image : model.images) visit(image.extras);
    for (auto& mesh : model.meshes) {
        visit(mesh.carried.extras);
        for (auto& primitive : mesh.primitives) visit(primitive.carried.extras);
    }
}

}  // namespace

std::map<std::string, std::size_t> weigh_extras(const Model& model) {
    std::map<std::string, std::size_t> weights;
    for_each_extras(model, [&](const std::string& text) {
        const Json extras = text.empty() ? Json() : from_json_text(text);
        if (!extras.is_object()) return;
        for (const auto& [key, value] : extras.items()) {
            if (!is_needed(key)) weights[key] += key.size() + to_json_text(value).size() + 4;
        }
    });
    return weights;
}

void drop_extras(Model& model, const std::vector<std::string>& globs) {
    if (globs.empty()) return;
    for_each_extras(model, [&](std::string& text) {
        Json extras = text.empty() ? Json() : from_json_text(text);
        if (!extras.is_object()) return;
        const std::size_t dropped = std::erase_if(extras.get_ref<Json::object_t&>(), [&](const auto& member) {
            return !is_needed(member.first) && std::ranges::any_of(globs, [&](const std::string& glob) {
                return glob == member.first || wildcard_matches(glob, member.first);
            });
        });
        if (dropped > 0) text = extras.empty() ? "" : to_json_text(extras);
    });
}

}  // namespace shipshape
