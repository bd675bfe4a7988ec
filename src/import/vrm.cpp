#include "import/vrm.h"

#include <fmt/ranges.h>

#include "base/field.h"
#include "contract/humanoid.h"
#include "edit/place.h"
#include "gltf/vocabulary.h"

namespace shipshape {
namespace {

std::string credit_of(const Field& meta) {
    std::vector<std::string> parts = meta["authors"].texts();
    for (const char* key : {"author", "copyrightInformation", "licenseName", "licenseUrl"})
        parts.push_back(meta[key].text_or(""));
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<const char*> left_out_of(const Field& document, const Field& vrm) {
    const std::vector<std::string> used = document["extensionsUsed"].texts();
    const auto uses = [&](const char* name) { return std::ranges::count(used, name) > 0; };
    std::vector<const char*> lost;
    if (uses("VRMC_springBone") || vrm["secondaryAnimation"]["boneGroups"].size() > 0) lost.push_back("spring bones");
    if (uses("VRMC_node_constraint")) lost.push_back("constraints");
    if (uses("VRMC_materials_mtoon") || vrm["materialProperties"].size() > 0) lost.push_back("toon shading");
    if (vrm["expressions"] || vrm["blendShapeMaster"]) lost.push_back("expression presets");
    if (vrm["lookAt"] || vrm["firstPerson"]) lost.push_back("gaze");
    lost.push_back("terms of use");
    return lost;
}

}  // namespace

void apply_vrm(const GltfFile& file, Model& model, Problems& warnings) {
    const Json json = parse_json(file.json.view());
    const Field document(json, damaged_model_remedy);
    const bool is_first_version = !document["extensions"]["VRMC_vrm"];
    const Field vrm = document["extensions"][is_first_version ? "VRM" : "VRMC_vrm"];
    if (!vrm) return;
    const Field bones = vrm["humanoid"]["humanBones"];
    const auto declare = [&](std::string name, const Field& node) {
        // VRM 1 gave the thumb's bones the names that anatomy does.
        if (const std::size_t at = name.find("ThumbProximal"); !is_first_version && at != std::string::npos)
            name = name.substr(0, at) + "Thumb2";
        if (node && node.json() != -1) declare_bone(model.nodes[node.index(model.nodes.size())], name);
    };
    if (is_first_version) {
        for (const Field& bone : bones.items()) declare(bone["bone"].text_or(""), bone["node"]);
        place(model, {.faces = Facing::minus_z});
    } else {
        for (const auto& [name, bone] : bones.members()) declare(name, bone["node"]);
    }
    if (model.copyright.empty()) model.copyright = credit_of(vrm["meta"]);

    std::erase_if(warnings, [](const Problem& warning) {
        return warning.rule == "extension-dropped" && warning.message.starts_with("the extension VRM");
    });
    warnings.push_back({"", "vrm-left-out",
                        fmt::format("its meshes, morph targets and bones are kept, but not its {}",
                                    fmt::join(left_out_of(document, vrm), ", ")),
                        "none is needed for a unit; read its terms of use before you ship it"});
}

}  // namespace shipshape
