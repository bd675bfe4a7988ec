#include <algorithm>

#include <fmt/format.h>

#include "base/field.h"
#include "base/file_kind.h"
#include "base/folders.h"
#include "base/text.h"
#include "edit/check_images.h"
#include "formats/settings.h"
#include "gltf/read.h"
#include "gltf/vocabulary.h"
#include "gltf/write.h"
#include "import/model_format.h"
#include "import/open_model.h"
#include "model/pose.h"
#include "package/apply.h"
#include "package/session.h"
#include "package/tree.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// By three.js with its stock decoders, or by stock Godot 4.
bool target_loads(Target target, std::string_view extension) {
    constexpr auto both =
        std::to_array<std::string_view>({webp_extension, "KHR_lights_punctual", "KHR_materials_emissive_strength",
                                         "KHR_materials_unlit", "KHR_texture_transform"});
    constexpr auto godot =
        std::to_array<std::string_view>({"GODOT_single_root", pointer_extension, "KHR_materials_pbrSpecularGlossiness",
                                         "KHR_node_visibility", "OMI_physics_body", "OMI_physics_shape"});
    constexpr auto web = std::to_array<std::string_view>(
        {meshopt_extension, "KHR_meshopt_compression", draco_extension, quantization_extension, instancing_extension,
         ktx2_extension, avif_extension, "EXT_materials_bump", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
         "KHR_materials_dispersion", "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_sheen",
         "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_volume"});
    const auto is_in = [&](const auto& names) { return std::ranges::find(names, extension) != names.end(); };
    return target != Target::plain && (is_in(both) || (target == Target::web ? is_in(web) : is_in(godot)));
}

/// A model that is to be stored.
struct IncomingModel {
    Blob bytes;
    Model model;
    std::vector<std::string> required_extensions;
    Problems warnings;  ///< Of making one self-contained GLB of it.
};

IncomingModel read_arrival(const Path& path) {
    return about_file(path.string(), [&] {
        const GltfFile file = open_model(path, fs::absolute(path).parent_path());
        IncomingModel arrival{read_file(path)};
        if (file.is_converted || file_kind(arrival.bytes.view()) != FileKind::glb || !file.resources.empty()) {
            LoadedModel loaded = read_model(file);
            arrival.bytes = Blob(write_glb(loaded.model));
            add_problems(arrival.warnings, std::move(loaded.warnings), path.string());
        }
        arrival.model = read_model(open_gltf(arrival.bytes)).model;
        check_images(arrival.model);
        const Json json = parse_json(open_gltf(arrival.bytes).json.view());
        arrival.required_extensions = Field(json, damaged_model_remedy)["extensionsRequired"].texts();
        return arrival;
    });
}

void refuse_unloadable(const PackageImport& options, const IncomingModel& arrival, Target target) {
    for (const std::string& extension : arrival.required_extensions) {
        if (target_loads(target, extension)) continue;
        throw Error({options.model.string(), "target-cannot-load",
                     fmt::format("it requires {}, which the package's target, {}, cannot load", extension,
                                 target_names.at(static_cast<std::size_t>(target))),
                     "export it without that extension, or give the package another --target"});
    }
}

void refuse_bad_place(const Path& document) {
    if (document.filename() == scene_name)
        fail("a scene has no model", "import into a folder of its own, and place that package in the scene");
    if (fs::exists(document) && !is_our_document(document)) fail("it is another program's file", "name another folder");
    const Path own = fs::weakly_canonical(fs::absolute(document)).parent_path();
    for (Path folder = own.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_our_document(folder / package_document_name))
            fail("it would lie inside the package " + folder.string(), "put it beside that one");
    }
}

/// `build` looks no further into a package's folder. These are the models that it would then pass over.
std::vector<std::string> hidden_models(const PackageImport& options, const Path& document) {
    const Path folder = fs::absolute(document).parent_path();
    if (fs::exists(document) || !fs::exists(folder)) return {};
    const Path imported = fs::weakly_canonical(fs::absolute(options.model));
    std::vector<std::string> names;
    for (const Path& file : visible_files(folder)) {
        const std::string name = file.lexically_relative(folder).generic_string();
        if (is_our_document(file))
            fail("it would enclose " + name, "give the package a folder of its own, beside that one");
        const bool is_own = name == package_model_name || fs::weakly_canonical(file) == imported ||
                            (name == "animations.glb" && is_inside(imported, folder));
        if (!is_own && (format_named(file) || name.ends_with(".sprite.json"))) names.push_back(name);
    }
    return names;
}

/// The document after the import. What the new model breaks of the old edits is a warning, since they can be fixed
/// only once it is in.
Blob next_document(const PackageImport& options, const Path& path, OrderedJson document, const Model* old_model,
                   const IncomingModel& arrival, PackageReport& report) {
    if (document.is_null()) {
        document = {{"format", package_format},
                    {"version", 1},
                    {"kind", arrival.model.skins.empty() ? "object" : "character"},
                    {"target", "web"},
                    {"model", {{"uid", new_uuid()}, {"path", package_model_name}}}};
    }
    if (options.kind) document["kind"] = package_kind_names.at(static_cast<std::size_t>(*options.kind));
    if (options.target) document["target"] = target_names.at(static_cast<std::size_t>(*options.target));
    const Box bounds = rest_bounds(arrival.model);
    document["size"] = tidy_list(bounds.isEmpty() ? Vec3::Zero() : Vec3(bounds.sizes()));
    report = {.step = "import " + options.model.filename().string(), .is_import = true};
    report.warnings = arrival.warnings;
    if (arrival.model.meshes.empty())
        report.warnings.push_back({options.model.string(), "no-mesh", "it has no mesh, so the package shows nothing",
                                   "import a model; to give one clips, use shipshape package link"});
    document["parts"] =
        pair_parts(document.value("parts", OrderedJson::array()), old_model, arrival.model, options.renames, report);

    Blob bytes = blob_of(to_compact_text(document));
    const Package package = read_changed_package(path, bytes.view());
    refuse_unloadable(options, arrival, package.target);
    if (options.kind) check_placements(path, package);
    Model trial = arrival.model;
    if (const std::optional<Problem> problem = attempt("", [&] { apply_package(package, trial); }))
        report.warnings.push_back(*problem);
    if (package.animations.empty()) return bytes;
    if (const std::optional<Problem> problem =
            attempt("", [&] { check_link(arrival.model, path.parent_path() / package.animations); }))
        report.warnings.push_back(*problem);
    return bytes;
}

PackageReport import_into(const PackageImport& options, const Path& path) {
    const IncomingModel arrival = read_arrival(options.model);
    refuse_bad_place(path);
    const std::vector<std::string> hidden = hidden_models(options, path);
    PackageReport report;
    // What would be refused, or is only tried, must not even make the folder.
    if (!fs::exists(fs::absolute(path).parent_path())) {
        next_document(options, path, {}, nullptr, arrival, report);
        if (options.dry_run) return report;
    }
    PackageStore store(path);
    store.require_version(options.version);
    const PackageFiles& old = store.files();
    std::optional<Model> old_model;
    if (old.document) attempt("", [&] { old_model = read_stored_model(path, store); });
    const Blob document = next_document(options, path, old.document ? open_for_change(path, store) : OrderedJson(),
                                        old_model ? &*old_model : nullptr, arrival, report);
    const bool is_same_model = old.model && text_of(old.model->view()) == text_of(arrival.bytes.view());
    const bool replaces = old.model && !is_same_model;
    const std::string hiding = "as a package, the folder would no longer have these built: " + some_of(hidden);
    report.version = store.version();
    if (replaces && !old.document) report.step = "replace the plain model by " + options.model.filename().string();
    if (!hidden.empty())
        report.warnings.push_back({path.parent_path().string(), "assets-hidden", hiding,
                                   "to keep them, give the package a folder of its own"});
    if (options.dry_run) return report;
    const bool is_same =
        is_same_model && old.document && parse_json(old.document->view()) == parse_json(document.view());
    if ((replaces || !hidden.empty()) && !(options.confirm && options.confirm(report))) {
        throw Error({(replaces ? path.parent_path() / package_model_name : path.parent_path()).string(),
                     "not-confirmed", replaces ? "it would be replaced, and that was not confirmed" : hiding,
                     "add --yes; --dry-run shows what would change"});
    }
    report.changed = store.commit(is_same ? old : PackageFiles{document, arrival.bytes}, report.step);
    report.version = store.version();
    return report;
}

}  // namespace

PackageReport package_import(const PackageImport& options) {
    return on_document(options.package, [&](const Path& path) { return import_into(options, path); });
}

}  // namespace shipshape
