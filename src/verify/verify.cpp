#include "shipshape/verify.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/problem_json.h"
#include "base/text.h"
#include "image/image.h"
#include "verify/advice.h"
#include "verify/release.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

using Judge = std::function<std::vector<FileVerdict>(const Source&, const SourceFiles&, const Master&)>;

/// Prepares each source, and has `judge` compare it with what was shipped.
VerifyReport judge_each(const std::vector<Source>& sources, const Judge& judge) {
    std::vector<VerifyReport> reports(sources.size());
    parallel_for(sources.size(), [&](std::size_t i) {
        const Source& source = sources[i];
        std::vector<FileVerdict>& verdicts = reports[i].files;
        const std::optional<Problem> error = attempt(source.model.string(), [&] {
            const SourceFiles files = open_source(source);
            const Master master = prepare(source, files);
            verdicts = judge(source, files, master);
            FileVerdict own = judge_source(master, source.model.string());
            add_problems(own.warnings, loaded_pivot_advice(master, source.model.string()), own.file);
            if (!own.failures.empty() || !own.warnings.empty()) verdicts.insert(verdicts.begin(), std::move(own));
        });
        if (error) reports[i].errors.push_back(*error);
        for (FileVerdict& verdict : verdicts) verdict.asset = source.id;
    });
    VerifyReport all;
    for (const VerifyReport& report : reports) {
        all.files.insert(all.files.end(), report.files.begin(), report.files.end());
        all.errors.insert(all.errors.end(), report.errors.begin(), report.errors.end());
    }
    return all;
}

VerifyReport verify_release(const Library& library, Store& store, const VerifyOptions& options) {
    const std::string manifest_file = store.locate(manifest_name);
    const Manifest manifest = about_file(manifest_file, [&] {
        const std::optional<Fetched> fetched = store.whole(manifest_name);
        if (!fetched) fail("there is no manifest there", "name the folder that shipshape build wrote");
        return read_manifest(fetched->bytes.view());
    });
    const bool is_folder = fs::is_directory(options.source);
    VerifyReport report =
        judge_each(library.sources, [&](const Source& source, const SourceFiles& files, const Master& master) {
            auto listed = manifest.assets.find(source.id);
            // One model of a library has another id there than it has alone.
            if (!is_folder && listed == manifest.assets.end()) {
                listed = std::ranges::find(manifest.assets, files.hash,
                                           [](const auto& entry) { return entry.second.source_hash; });
            }
            if (listed != manifest.assets.end())
                return judge_listed(master, files, source.model.string(), listed->second, store, options.deep);
            FileVerdict verdict{.file = manifest_file};
            Findings(verdict, Maker::shipshape)
                .fail("asset-missing", "it does not list " + source.id, "build and publish it again");
            return std::vector{verdict};
        });
    std::vector<std::string> orphans;
    for (const auto& [id, asset] : manifest.assets) {
        if (is_folder && !std::ranges::binary_search(library.sources, id, {}, &Source::id)) orphans.push_back(id);
    }
    if (!orphans.empty()) {
        Findings(report.files.emplace_back("", manifest_file), Maker::another)
            .warn("no-source", "assets with no source were not checked: " + some_of(orphans),
                  "build again to drop them");
    }
    return report;
}

/// A rung of ours keeps its clips in another file, and has a tier; the manifest above it says which.
void complete_from_manifest(const Path& rung, Shipment& shipment) {
    const Path file = fs::absolute(rung).lexically_normal();
    for (Path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        Manifest manifest;
        if (attempt("", [&] { manifest = read_manifest(read_file(folder / manifest_name).view()); })) continue;
        for (const auto& [id, asset] : manifest.assets) {
            const auto listed =
                std::ranges::find(asset.models, file.lexically_relative(folder).generic_string(), &ManifestRung::path);
            if (listed == asset.models.end()) continue;
            if (!shipment.rungs.front().tier) shipment.rungs.front().tier = listed->tier;
            if (asset.animations.empty()) return;
            shipment.animations =
                fetch_model(*open_folder_store(folder.string()), asset.animations, shipment.deep, true);
            return;
        }
    }
}

VerifyReport verify_one_file(Source source, const VerifyOptions& options) {
    const Path path = options.shipped;
    Shipment shipment{.deep = options.deep, .source_path = source.model.string()};
    about_file(options.shipped, [&] {
        const GltfFile file = open_gltf(path, fs::absolute(path).parent_path());
        shipment.rungs.push_back({{.file = options.shipped},
                                  options.deep ? read_model(file) : read_outline(file.json.view()),
                                  options.tier});
        if (!options.deep) return;
        for (const Image& image : shipment.rungs.front().reading->model.images)
            about_image(image, [&] { check_image(image.bytes.view()); });
    });
    if (!shipment.rungs.front().reading->model.source_hash.empty()) complete_from_manifest(path, shipment);
    // Another optimiser takes a character and its file of clips one at a time.
    if (!shipment.animations && shipment.rungs.front().reading->model.clips.empty()) source.animations.clear();
    return judge_each({source}, [&](const Source& /*source*/, const SourceFiles& /*files*/, const Master& master) {
        run_gate(master, shipment);
        return verdicts_of(std::move(shipment));
    });
}

VerifyReport verify_any(const VerifyOptions& options) {
    const Library library = find_sources(options.source);
    if (options.tier && find_tier(default_conventions(), *options.tier) == nullptr) {
        fail("there is no tier " + std::to_string(*options.tier), "use 1024, 512, 256 or 128");
    }
    Path shipped = options.shipped;
    if (shipped.filename() == manifest_name) shipped = shipped.has_parent_path() ? shipped.parent_path() : ".";
    if (!fs::exists(shipped))
        throw Error({options.shipped, "unreadable", "there is no such file or folder", "check the path"});
    if (fs::is_directory(shipped)) return verify_release(library, *open_folder_store(shipped.string()), options);
    if (fs::is_directory(options.source)) {
        throw Error({options.shipped, "bad-usage", "one file cannot be compared with a folder of sources",
                     "name its one source, or the built folder"});
    }
    return verify_one_file(library.sources.front(), options);
}

}  // namespace

VerifyReport verify(const VerifyOptions& options) {
    VerifyReport report;
    or_throw([&] { with_threads(options.threads, [&] { report = verify_any(options); }); });
    for (FileVerdict& verdict : report.files) {
        if (options.strict) add_problems(verdict.failures, std::exchange(verdict.warnings, {}), "");
    }
    return report;
}

bool passed(const VerifyReport& report) {
    return report.errors.empty() &&
           std::ranges::all_of(report.files, [](const FileVerdict& file) { return file.failures.empty(); });
}

std::string to_json(const VerifyReport& report) {
    OrderedJson files = OrderedJson::array();
    for (const FileVerdict& verdict : report.files) {
        OrderedJson file{{"asset", verdict.asset}, {"file", verdict.file}, {"ok", verdict.failures.empty()}};
        if (verdict.surface_error) file["surfaceError"] = *verdict.surface_error;
        if (verdict.motion_error) file["motionError"] = *verdict.motion_error;
        file["failures"] = to_json_list(verdict.failures);
        file["warnings"] = to_json_list(verdict.warnings);
        files.push_back(std::move(file));
    }
    return to_pretty_text(
        {{"ok", passed(report)}, {"files", std::move(files)}, {"errors", to_json_list(report.errors)}});
}

}  // namespace shipshape
