#include "prepare/master.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "contract/stance.h"
#include "edit/attach_clips.h"
#include "edit/check_images.h"
#include "edit/empty_pivots.h"
#include "edit/extras.h"
#include "edit/fix.h"
#include "edit/materials.h"
#include "edit/place.h"
#include "edit/specular_glossiness.h"
#include "gltf/read.h"
#include "image/image.h"
#include "import/bind.h"
#include "import/open_model.h"
#include "package/apply.h"
#include "prepare/attach.h"
#include "prepare/packages.h"
#include "rig/rig_statue.h"
#include "segment/split.h"

namespace shipshape {

struct AttachedSource {
    Source source;
    SourceFiles files;
};

namespace {

void warn_of_unused_settings(const Model& model, const Conventions& conventions, Problems& warnings) {
    for (const auto& [socket, name] : conventions.node_by_socket) {
        if (std::ranges::find(model.nodes, name, &Node::name) != model.nodes.end()) continue;
        warnings.push_back({"", "unused-setting",
                            "no node is called " + json_string(name) + ", which the settings name as " + socket,
                            "correct the name in shipshape.json"});
    }
    for (const auto& [name, joint] : conventions.part_by_node) {
        if (!joint || std::ranges::find(model.nodes, name, &Node::name) != model.nodes.end()) continue;
        warnings.push_back({"", "unused-setting",
                            "no node is called " + json_string(name) + ", which the settings name as a part",
                            "correct the name in shipshape.json"});
    }
}

Master make_master(Model model, const Settings& settings, const SourceFiles& files) {
    const Package* package = files.package.get();
    Master master{.model = std::move(model), .conventions = settings.conventions, .keep = settings.keep};
    master.warnings = fix_model(master.model);
    drop_extras(master.model, settings.drop_extras);
    if (const std::vector<std::string> names = convert_specular_glossiness(master.model); !names.empty()) {
        master.warnings.push_back({"", "mended",
                                   "converted specular-glossiness, which engines no longer draw, in " + some_of(names),
                                   "none is needed; export it as metallic-roughness to silence this"});
    }
    add_problems(master.warnings, edit_materials(master.model, settings.materials, files.maps), "");
    if (!settings.accepts_materials) add_problems(master.warnings, judge_materials(master.model), "");
    if (const auto& team = settings.team)
        master.team = mark_team_areas(master.model, *team, team->mask.empty() ? Blob() : files.maps.at(team->mask),
                                      master.warnings);
    if (!settings.cuts.empty()) {
        const SplitPlan plan = plan_split(master.model, master.conventions, settings.cuts, false);
        apply_split(master.model, master.conventions, plan);
        add_problems(master.warnings, plan.warnings, "");
    }
    OrderedJson package_facts = package == nullptr ? OrderedJson() : apply_package(*package, master.model);
    // A scene has no mesh to stand or measure.
    if (package == nullptr || package->kind) master.placement = place(master.model, settings.placement);
    master.unit = find_unit(master.model, master.conventions);
    if (!settings.accepts_stance) add_problems(master.warnings, judge_stance(master.model, master.unit.bounds), "");
    master.unit.package = std::move(package_facts);
    master.loaded_pivots = make_empty_pivots(master.model, master.unit.parts);
    for (const auto& [socket, held] : files.attached)
        attach(master, socket, settings.attachments.at(socket), prepare(held->source, held->files));
    warn_of_unused_settings(master.model, master.conventions, master.warnings);
    return master;
}

/// They were made for some other skeleton than the one that the model has just been given.
void retarget_clips(const Model& file, Model& model, Problems& warnings) {
    const Binder binder(file, model);
    std::vector<Clip> clips;
    for (const Clip& clip : file.clips) {
        if (!clip.tracks.empty()) clips.push_back(binder.bind(clip, true, warnings));
    }
    warnings.erase(std::ranges::unique(warnings).begin(), warnings.end());
    std::ranges::move(clips, std::back_inserter(model.clips));
}

void open_map(const Source& source, const std::string& path, SourceFiles& files) {
    if (path.empty() || files.maps.contains(path)) return;
    const Blob& bytes = files.maps[path] = read_file(source.root / path);
    about_file((source.root / path).string(),
               [&] { about_image({.label = path}, [&] { check_image(bytes.view()); }); });
    files.hash = Hasher().add(files.hash).add(bytes.view()).hex();
}

/// Each is as its own settings make it, but holds nothing itself.
void open_attachments(const Source& source, SourceFiles& files) {
    for (const auto& [socket, attachment] : source.settings.attachments) {
        const Path path = (source.root / attachment.model).lexically_normal();
        // A glob may give a weapon to itself.
        if (path == source.model.lexically_normal()) continue;
        Source held = about_file(path.string(), [&] { return find_source(path, source.root); });
        held.settings.attachments.clear();
        SourceFiles own = open_source(held);
        files.hash = Hasher().add(files.hash).add(own.hash).add(held.settings.as_text).hex();
        files.bytes += own.bytes;
        files.attached[socket] =
            std::make_shared<const AttachedSource>(AttachedSource{std::move(held), std::move(own)});
    }
}

}  // namespace

bool SourceFiles::is_self_contained() const {
    const auto stands_alone = [](const GltfFile& file) { return file.resources.empty() && !file.is_converted; };
    return stands_alone(model) && (!animations || stands_alone(*animations)) && maps.empty() && attached.empty();
}

SourceFiles open_source(const Source& source) {
    if (source.conflict) throw Error(*source.conflict);
    const auto open = [&](const Path& path, const std::optional<MergeOptions>& merging) {
        return about_file(path.string(),
                          [&] { return open_model(path, source.root, merging, source.settings.rig.hints); });
    };
    SourceFiles files =
        source.document.empty() ? SourceFiles{open(source.model, source.settings.merge)} : open_package(source);
    if (!files.package) files.hash = files.model.hash;
    files.bytes = files.model.bytes;
    for (const MaterialEdit& edit : source.settings.materials) {
        for (const auto& [kind, path] : edit.maps) open_map(source, path, files);
    }
    if (source.settings.team) open_map(source, source.settings.team->mask, files);
    open_attachments(source, files);
    if (source.animations.empty()) return files;
    files.animations = open(source.animations, std::nullopt);
    files.hash = Hasher().add(files.hash).add(files.animations->hash).hex();
    files.bytes += files.animations->bytes;
    return files;
}

std::uint64_t texture_gpu_bytes(const Model& model) {
    std::set<int> used;
    for (const Texture& texture : model.textures) used.insert(texture.image);
    used.erase(-1);
    std::uint64_t bytes = 0;
    for (const int index : used) {
        const Image& image = model.images[index];
        about_image(image, [&] { bytes += read_image_header(image.bytes.view()).gpu_bytes; });
    }
    return bytes;
}

Master prepare(Model model, const Conventions& conventions, const Placement& placement) {
    return make_master(std::move(model), {.placement = placement, .conventions = conventions}, {});
}

Master prepare(const Source& source, const SourceFiles& files) {
    return about_file(source.model.string(), [&] {
        LoadedModel loaded = read_model(files.model);
        check_images(loaded.model);
        const RigSetting& rigging = source.settings.rig;
        const bool was_statue = is_statue(loaded.model);
        const bool needs_rig = rigging.is_on && was_statue;
        if (needs_rig) {
            add_problems(loaded.warnings, fix_model(loaded.model), "");
            rig_statue(loaded.model, rigging.hints, rigging.adds_clips && !files.animations, loaded.warnings);
        }
        const auto own_clips =
            std::ranges::count_if(loaded.model.clips, [](const Clip& clip) { return !clip.tracks.empty(); });
        RigDifferences rig;
        if (files.animations) {
            about_file(source.animations.string(), [&] {
                const Model clips = read_model(*files.animations).model;
                if (needs_rig) {
                    retarget_clips(clips, loaded.model, loaded.warnings);
                } else {
                    rig = attach_clips(loaded.model, clips);
                }
            });
        }
        add_problems(loaded.warnings, std::move(rig.warnings), "");
        Master master = make_master(std::move(loaded.model), source.settings, files);
        master.was_statue = was_statue;
        master.rig_faults = std::move(rig.faults);
        master.warnings.insert(master.warnings.begin(), loaded.warnings.begin(), loaded.warnings.end());
        master.attached_clips = master.model.clips.size() - std::min<std::size_t>(own_clips, master.model.clips.size());
        master.gpu_bytes = loaded.geometry_bytes + texture_gpu_bytes(master.model);
        // A LOD records its source's hash in `asset.extras`, which must then be an object.
        const Json extras = from_json_text(master.model.asset.extras.empty() ? "{}" : master.model.asset.extras);
        if (extras.is_object() && extras.value("shipshape", Json::object()).is_object())
            master.model.source_hash = files.hash;
        return master;
    });
}

}  // namespace shipshape
