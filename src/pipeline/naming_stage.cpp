#include "pipeline/naming_stage.h"

#include <fmt/format.h>

#include "gltf/glb.h"

namespace shipshape {
namespace {

/// Names the file, unless an equal one has a name already.
std::string add_file(BuiltAsset& built, const std::string& stem, const Blob& bytes, std::string_view extension) {
    for (const auto& [path, other] : built.files) {
        if (text_of(other.view()) == text_of(bytes.view())) return path;
    }
    return built.files.emplace(hashed_name(stem, bytes.view(), extension), bytes).first->first;
}

}  // namespace

BuiltAsset name_files(AssetRecord record, AssetFiles files) {
    BuiltAsset built{std::move(record)};
    auto& [listing, report, warnings] = built.record;
    listing.sidecar = add_file(built, report.id, files.sidecar, "json");
    if (const std::optional<Blob>& glb = files.animations) {
        listing.animations = add_file(built, files.animations_owner + ".animations", *glb, "glb");
        listing.animations_json_bytes = read_glb_lengths(glb->view()).json;
        report.animations_bytes = glb->size();
    }
    for (auto& [glb, lod] : files.lods) {
        lod.path = add_file(built, fmt::format("{}.{}", report.id, lod.tier), glb, "glb");
        listing.models.push_back({lod.tier, lod.path, lod.cost.bytes, lod.cost.triangles, lod.error,
                                  read_glb_lengths(glb.view()).json, lod.appearance, lod.rebaked});
        report.rungs.push_back(lod);
    }
    if (files.sprite) {
        listing.sprite = name_files(*files.sprite, report.id, Naming::hashed, built.files);
        report.sprite_bytes = listing.sprite.bytes;
        add_problems(warnings, std::move(files.sprite->warnings), "");
    }
    return built;
}

}  // namespace shipshape
