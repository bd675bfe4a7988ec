#include "build/ladder.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/parallel.h"
#include "base/text.h"
#include "build/common_clips.h"
#include "build/geometry_jobs.h"
#include "build/texture_jobs.h"
#include "edit/bare_pivots.h"
#include "edit/clip_file.h"
#include "edit/flatten.h"
#include "geometry/weld.h"
#include "gltf/glb.h"
#include "gltf/write.h"
#include "optimize/clips.h"
#include "optimize/reorder.h"
#include "optimize/textures.h"
#include "sprite/bake.h"
#include "verify/gate.h"

namespace shipshape {
namespace {

/// The results of the lossy jobs, which the files are then put together from.
struct Ingredients {
    GeometryLadder geometry;
    std::vector<std::vector<Blob>> images;  ///< For each image, for each tier.
    std::vector<Clip> rung_clips;
    std::vector<Clip> shared_clips;
    std::optional<SpriteSet> sprite;
};

Ingredients run_jobs(const Master& master, const std::vector<ImageUse>& uses, const ClipLayout& layout,
                     const Recipe& recipe, Workshop& workshop) {
    const Model& model = master.model;
    Ingredients made{.images = std::vector<std::vector<Blob>>(uses.size())};
    std::vector<std::function<void()>> jobs;
    jobs.emplace_back([&] { made.geometry = build_geometry(master, recipe, workshop); });
    jobs.emplace_back([&] {
        const double size_m = master.unit.size_m;
        std::vector<Clip> clips = compress_clips(model, size_m, master.conventions.limits.motion_share * size_m,
                                                 recipe.target == Target::web);
        for (std::size_t i = 0; i < clips.size(); ++i) {
            (layout.is_shared[i] ? made.shared_clips : made.rung_clips).push_back(std::move(clips[i]));
        }
    });
    if (recipe.sprite)
        jobs.emplace_back([&] { made.sprite = bake_sprite(model, master.unit, master.conventions, *recipe.sprite); });
    for (std::size_t i = 0; i < uses.size(); ++i) {
        jobs.emplace_back([&, i] { made.images[i] = build_texture(model.images[i], uses[i], recipe, workshop); });
    }
    in_parallel(jobs);
    return made;
}

/// Everything of a model but its meshes and clips, which each file has its own of.
Model frame_of(Model& model) {
    std::vector<Mesh> meshes = std::exchange(model.meshes, {});
    std::vector<Clip> clips = std::exchange(model.clips, {});
    Model frame = model;
    model.meshes = std::move(meshes);
    model.clips = std::move(clips);
    return frame;
}

Model make_rung(Model rung, const Ingredients& made, std::size_t tier, Target target) {
    rung.meshes = reduced(made.geometry.meshes, made.geometry.tiers[tier]);
    rung.clips = made.rung_clips;
    for (std::size_t i = 0; i < rung.images.size(); ++i) rung.images[i].bytes = made.images[i][tier];
    reorder_for_gpu(rung);
    if (target == Target::web) return rung;
    expand_instances(rung);
    // What is left is optional, so that a reader which lacks an extension still shows the model.
    rung.required_extensions.clear();
    return rung;
}

ShippedModel outline_of(const Blob& glb) {
    return {.reading = read_outline(split_glb(glb).json.view())};
}

void require_pass(const Master& master, Shipment& shipment) {
    run_gate(master, shipment);
    Problems failures = shipment.animations ? shipment.animations->verdict.failures : Problems();
    for (const ShippedModel& rung : shipment.rungs) add_problems(failures, rung.verdict.failures, "");
    if (!failures.empty()) throw std::logic_error("the output broke the contract: " + failures.front().message);
}

void warn_of_losses(const Master& master, const Recipe& recipe, Problems& warnings) {
    const Model& model = master.model;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const auto has_many = [](const Primitive& primitive) { return influence_sets(primitive).size() > 1; };
        if (std::ranges::none_of(model.meshes[mesh].primitives, has_many)) continue;
        warnings.push_back(
            {"", "many-influences",
             mesh_label(model, mesh) +
                 " has vertices with more than four influences; all are kept, but three.js uses only the greatest four",
             "limit weights to four a vertex when you export"});
    }
    const auto has_custom = [](const Node& node) {
        return std::ranges::any_of(node.instances,
                                   [](const Attribute& attribute) { return attribute.name.starts_with("_"); });
    };
    if (recipe.target != Target::web && std::ranges::any_of(model.nodes, has_custom)) {
        warnings.push_back({"", "instance-data-dropped",
                            "GPU instances become nodes for this target, and their custom attributes are left out",
                            "build it with --target web"});
    }
}

/// To three digits, and never down.
double rounded_up(double share) {
    if (share < 1e-12) return 0;
    const double scale = std::pow(10.0, 2 - std::floor(std::log10(share)));
    return std::ceil(share * scale) / scale;
}

/// Names the file, unless an equal one has a name already.
std::string add_file(BuiltAsset& built, const std::string& stem, const Blob& bytes, std::string_view extension) {
    for (const auto& [path, other] : built.files) {
        if (text_of(other.view()) == text_of(bytes.view())) return path;
    }
    return built.files.emplace(hashed_name(stem, bytes.view(), extension), bytes).first->first;
}

}  // namespace

BuiltAsset build_ladder(const Source& source, const SourceFiles& files, const Recipe& recipe, Workshop& workshop) {
    Master master = prepare(source, files);
    BuiltAsset built;
    auto& [listing, report, warnings] = built.record;
    listing = {source.relative, files.hash};
    report = {source.id, {files.bytes, drawn_triangles(master.model), master.gpu_bytes}};
    warnings = master.warnings;
    for (Problem& fault : judge_source(master, source.relative).failures)
        warnings.push_back({"", fault.rule, fault.message, fault.remedy});
    warn_of_losses(master, recipe, warnings);
    // A walk's speed is read from the meshes that touch the ground, and so before they are merged.
    const std::optional<Model> unmerged = recipe.keep ? std::optional(master.model) : std::nullopt;
    if (recipe.keep) {
        // A list from a flag or a glob speaks for many assets, so each need have only some of it.
        if (const KeepList lost = unmatched(master.model, *recipe.keep);
            !lost.empty() && lost.size() == recipe.keep->size())
            warnings.push_back({"", "unused-setting",
                                "no node is called " + some_of(lost) + ", which flattening was to keep",
                                "correct the name, or list it only for the assets that have it"});
        flatten(master.model, master.unit, listing.keep = *recipe.keep);
        listing.is_flattened = true;
    }
    const std::optional<CommonClips> common = source.clips_owner.empty() || recipe.embed_clips
                                                  ? std::nullopt
                                                  : build_common_clips(master, *files.animations, recipe, workshop);
    const ClipLayout layout = common ? common->layout : usual_clip_layout(master.model, recipe.embed_clips);
    listing.sidecar =
        add_file(built, source.id,
                 blob_of(to_pretty_text(to_sidecar(unmerged ? *unmerged : master.model, master.unit, layout))), "json");

    std::vector<Mesh>& meshes = master.model.meshes;
    parallel_for(meshes.size(), [&](std::size_t i) { std::ranges::for_each(meshes[i].primitives, weld); });
    const std::vector<ImageUse> uses = separate_image_uses(master.model);
    Ingredients made = run_jobs(master, uses, layout, recipe, workshop);

    const Model frame = frame_of(master.model);
    const Compression compression = recipe.target == Target::web ? Compression::meshopt : Compression::none;
    Shipment shipment{.rungs = std::vector<ShippedModel>(recipe.tiers.size()), .maker = Maker::shipshape};
    std::vector<Blob> glbs(recipe.tiers.size());
    report.rungs.resize(recipe.tiers.size());
    parallel_for(glbs.size(), [&](std::size_t tier) {
        const Model rung = make_rung(frame, made, tier, recipe.target);
        glbs[tier] = Blob(write_glb(rung, compression));
        const Reading& written = *(shipment.rungs[tier] = outline_of(glbs[tier])).reading;
        const std::uint64_t target = made.geometry.targets[tier];
        report.rungs[tier] = {
            .tier = recipe.tiers[tier].id,
            .cost = {glbs[tier].size(), written.triangles, written.geometry_bytes + texture_gpu_bytes(rung)},
            .triangle_target = target,
            .stopped_short = 10 * written.triangles > 11 * target,
            .error = rounded_up(made.geometry.tiers[tier].error_m / master.unit.size_m)};
    });
    if (!made.shared_clips.empty()) {
        const Blob glb =
            common ? common->glb : Blob(write_glb(make_clip_file(frame, std::move(made.shared_clips)), compression));
        shipment.animations = outline_of(glb);
        listing.animations = add_file(built, (common ? source.clips_owner : source.id) + ".animations", glb, "glb");
        listing.animations_json_bytes = read_glb_lengths(glb.view()).json;
        report.animations_bytes = glb.size();
    }
    require_pass(master, shipment);

    for (std::size_t tier = 0; tier < glbs.size(); ++tier) {
        RungReport& rung = report.rungs[tier];
        rung.path = add_file(built, fmt::format("{}.{}", source.id, rung.tier), glbs[tier], "glb");
        listing.models.push_back({rung.tier, rung.path, rung.cost.bytes, rung.cost.triangles, rung.error,
                                  read_glb_lengths(glbs[tier].view()).json});
    }
    if (made.sprite) {
        listing.sprite = name_files(*made.sprite, source.id, Naming::hashed, built.files);
        report.sprite_bytes = listing.sprite.bytes;
        add_problems(warnings, std::move(made.sprite->warnings), "");
    }
    return built;
}

}  // namespace shipshape
