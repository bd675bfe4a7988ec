#include "shipshape/verify.h"

#include <algorithm>
#include <atomic>

#include "base/progress.h"
#include "base/text.h"
#include "edit/check_images.h"
#include "net/url.h"
#include "platform/threads.h"
#include "verify/advice.h"
#include "verify/flattening.h"
#include "verify/http_store.h"
#include "verify/pattern.h"
#include "verify/release.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

using Judge = std::function<std::vector<FileVerdict>(std::size_t index, const SourceFiles&, const Master&)>;

Path diff_stem(const VerifyOptions& options, const Source& source) {
    return options.diff.empty() ? Path() : options.diff / source.id;
}

/// Prepares each source, and has `judge` compare it with what was shipped.
VerifyReport judge_each(const std::vector<Source>& sources, const VerifyOptions& options, const Judge& judge) {
    Progress progress(options.on_progress, sources.size());
    std::vector<VerifyReport> reports(sources.size());
    for_each_asset(sources.size(), [&](std::size_t i) {
        const Source& source = sources[i];
        std::vector<FileVerdict>& verdicts = reports[i].files;
        const std::optional<Problem> error = attempt(source.model.string(), [&] {
            const SourceFiles files = open_source(source);
            const Master master = prepare(source, files);
            verdicts = judge(i, files, master);
            FileVerdict own = judge_source(master, source.model.string(), options.deep);
            add_problems(own.warnings, loaded_pivot_advice(master, source.model.string()), own.file);
            if (!own.failures.empty() || !own.warnings.empty()) verdicts.insert(verdicts.begin(), std::move(own));
        });
        if (error) reports[i].errors.push_back(*error);
        for (FileVerdict& verdict : verdicts) verdict.asset = source.id;
        progress.advance();
    });
    VerifyReport all;
    for (const VerifyReport& report : reports) {
        all.files.insert(all.files.end(), report.files.begin(), report.files.end());
        all.errors.insert(all.errors.end(), report.errors.begin(), report.errors.end());
    }
    return all;
}

std::vector<Wanted> wanted_of(const ManifestAsset& asset) {
    std::vector<Wanted> files;
    for (const ManifestLod& lod : asset.models) {
        if (std::ranges::find(files, lod.path, &Wanted::path) == files.end())
            files.push_back({lod.path, lod.json_bytes});
    }
    if (!asset.animations.empty()) files.push_back({asset.animations, asset.animations_json_bytes});
    return files;
}

VerifyReport verify_release(const Library& library, Store& store, const VerifyOptions& options) {
    const std::vector<Source>& sources = library.sources;
    const std::string manifest_file = store.locate(manifest_name);
    const Manifest manifest = about_file(manifest_file, [&] {
        const std::optional<Fetched> fetched = store.whole(manifest_name);
        if (!fetched)
            fail("there is no manifest there",
                 "name the folder that shipshape build wrote, or give another pipeline's names with --pattern "
                 "'{id}.{tier}.glb'");
        return read_manifest(fetched->bytes.view());
    });
    const bool is_folder = fs::is_directory(options.source);
    std::vector<std::vector<Wanted>> wanted;
    std::vector<std::string> orphans;
    for (const auto& [id, asset] : manifest.assets) {
        if (std::ranges::binary_search(sources, id, {}, &Source::id)) {
            wanted.push_back(wanted_of(asset));
        } else if (is_folder) {
            orphans.push_back(id);
        }
    }
    if (!options.deep) store.prefetch(wanted);

    VerifyReport report =
        judge_each(sources, options, [&](std::size_t i, const SourceFiles& files, const Master& master) {
            auto listed = manifest.assets.find(sources[i].id);
            // One model of a library has another id there than it has alone.
            if (!is_folder && listed == manifest.assets.end()) {
                listed = std::ranges::find(manifest.assets, files.hash,
                                           [](const auto& entry) { return entry.second.source_hash; });
            }
            if (listed != manifest.assets.end())
                return judge_listed(master, files, sources[i].model.string(), listed->second, store, options.deep,
                                    diff_stem(options, sources[i]));
            FileVerdict verdict{.file = manifest_file};
            Findings(verdict, Producer::shipshape)
                .fail("asset-missing", "it does not list " + sources[i].id, "build and publish it again");
            return std::vector{verdict};
        });
    for (const DrawnSource& drawn : library.drawn) {
        const std::optional<Problem> error = attempt(drawn.file.string(), [&] {
            std::ranges::move(judge_drawn(drawn, manifest, store, options.deep), std::back_inserter(report.files));
        });
        if (error) report.errors.push_back(*error);
    }
    if (!orphans.empty()) {
        report.warnings.push_back({manifest_file, "no-source",
                                   "assets with no source were not checked: " + some_of(orphans),
                                   "build again to drop them"});
    }
    if (!store.is_remote() || options.deep) return report;
    report.not_checked = {"hashes", "sidecars"};
    const auto is_baked = [](const auto& entry) { return !entry.second.sprite.path.empty(); };
    if (!manifest.sprites.empty() || std::ranges::any_of(manifest.assets, is_baked))
        report.not_checked.emplace_back("sprites");
    return report;
}

/// Another pipeline's files for one asset.
struct Guess {
    std::vector<PatternFile> lods;
    std::optional<std::string> animations;
};

VerifyReport verify_guessed(const std::vector<Source>& sources, const std::vector<Guess>& guesses, Store& store,
                            const VerifyOptions& options) {
    const bool deep = options.deep;
    std::vector<std::vector<Wanted>> wanted;
    for (const Guess& guess : guesses) {
        std::vector<Wanted>& files = wanted.emplace_back();
        for (const PatternFile& lod : guess.lods) files.push_back({lod.path});
        if (guess.animations) files.push_back({*guess.animations});
    }
    if (!deep) store.prefetch(wanted);
    std::atomic<bool> skipped_clips = false;
    VerifyReport report =
        judge_each(sources, options, [&](std::size_t i, const SourceFiles& /*files*/, const Master& master) {
            BuildOutput output{
                .deep = deep, .source_path = sources[i].model.string(), .diff_stem = diff_stem(options, sources[i])};
            for (const PatternFile& lod : guesses[i].lods)
                output.lods.emplace_back(fetch_model(store, lod.path, deep, false)).tier = lod.tier;
            if (guesses[i].animations) output.animations = fetch_model(store, *guesses[i].animations, deep, false);
            run_checks(master, output);
            if (output.skipped_clips) skipped_clips = true;
            return verdicts_of(std::move(output));
        });
    report.not_checked = {"freshness"};
    if (skipped_clips) report.not_checked.emplace_back("clips");
    return report;
}

VerifyReport verify_by_pattern(const std::vector<Source>& sources, Store& store, const VerifyOptions& options) {
    check_pattern(options.pattern, sources.size());
    if (!options.clips_pattern.empty()) check_pattern(options.clips_pattern, 1);
    std::vector<Guess> guesses;
    for (const Source& source : sources) {
        const std::vector<int>& tiers = options.tiers.empty() ? source.settings.tiers : options.tiers;
        Guess& guess = guesses.emplace_back(expand_pattern(options.pattern, source, tiers));
        if (options.clips_pattern.empty() || source.animations.empty()) continue;
        guess.animations = expand_pattern(options.clips_pattern, source, tiers).front().path;
    }
    return verify_guessed(sources, guesses, store, options);
}

/// A LOD of ours keeps its clips in another file, and has a tier; the manifest above it says which. Returns its
/// asset's entry there.
ManifestAsset complete_from_manifest(const Path& lod, BuildOutput& output) {
    const Path file = fs::absolute(lod).lexically_normal();
    for (Path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        Manifest manifest;
        if (attempt("", [&] { manifest = read_manifest(read_file(folder / manifest_name).view()); })) continue;
        for (const auto& [id, asset] : manifest.assets) {
            const auto listed =
                std::ranges::find(asset.models, file.lexically_relative(folder).generic_string(), &ManifestLod::path);
            if (listed == asset.models.end()) continue;
            if (!output.lods.front().tier) output.lods.front().tier = listed->tier;
            if (output.lods.front().tier == listed->tier) output.lods.front().stated = listed->appearance;
            if (!asset.animations.empty())
                output.animations =
                    fetch_model(*open_folder_store(folder.string()), asset.animations, output.deep, true);
            return asset;
        }
    }
    return {};
}

std::optional<int> one_tier(const VerifyOptions& options) {
    if (options.tiers.empty()) return std::nullopt;
    if (options.tiers.size() > 1 || find_tier(default_conventions(), options.tiers.front()) == nullptr) {
        fail("one file has one tier", "use 1024, 512, 256 or 128");
    }
    return options.tiers.front();
}

VerifyReport verify_local_file(const Source& source, const VerifyOptions& options) {
    const Path path = options.shipped;
    BuildOutput output{
        .deep = options.deep, .source_path = source.model.string(), .diff_stem = diff_stem(options, source)};
    about_file(options.shipped, [&] {
        const GltfFile file = open_gltf(path, fs::absolute(path).parent_path());
        output.lods.push_back({{.file = options.shipped},
                               options.deep ? read_model(file) : read_outline(file.json.view()),
                               one_tier(options)});
        if (options.deep) check_images(output.lods.front().loaded->model);
    });
    const bool is_ours = !output.lods.front().loaded->model.source_hash.empty();
    const ManifestAsset listed = is_ours ? complete_from_manifest(path, output) : ManifestAsset();
    VerifyReport report =
        judge_each({source}, options, [&](std::size_t /*index*/, const SourceFiles& /*files*/, const Master& master) {
            run_checks_flattened(master, keep_list_of(listed, master), output);
            return verdicts_of(output);
        });
    if (output.skipped_clips) report.not_checked.emplace_back("clips");
    return report;
}

VerifyReport verify_library(const VerifyOptions& options) {
    if (!options.diff.empty() && !options.deep) fail("only a deep check draws pictures", "add --deep");
    const bool is_url = is_http_url(options.shipped);
    Path path = is_url ? url_path(options.shipped) : options.shipped;
    if (path.filename() == manifest_name) path = path.has_parent_path() ? path.parent_path() : ".";
    // The text is not shown, since it may hold a password.
    if (!is_url && options.shipped.find("://") != std::string::npos)
        fail("the URL does not begin with http:// or https://", "give the address that players download from");
    if (!is_url && !fs::exists(path))
        throw Error(
            {options.shipped, "unreadable", "there is no such file or folder", "name a path, or an http or https URL"});
    const bool is_one_file = is_url ? has_model_extension(path) : !fs::is_directory(path);
    if (is_one_file && (fs::is_directory(options.source) || !options.pattern.empty())) {
        fail("one shipped file can be compared only with its one source, and needs no pattern",
             "name that source, or the shipped folder");
    }
    const Library library =
        is_one_file || !options.pattern.empty() ? find_models(options.source) : find_sources(options.source);
    const std::vector<Source>& sources = library.sources;
    if (is_one_file && !is_url) return verify_local_file(sources.front(), options);

    const std::unique_ptr<Store> store =
        is_url ? open_http_store(options.shipped, options.origin) : open_folder_store(path.string());
    VerifyReport report =
        is_one_file ? verify_guessed(sources, std::vector(1, Guess{std::vector(1, PatternFile{"", one_tier(options)})}),
                                     *store, options)
        : options.pattern.empty() ? verify_release(library, *store, options)
                                  : verify_by_pattern(sources, *store, options);
    store->report_traffic(report);
    return report;
}

}  // namespace

VerifyReport verify(const VerifyOptions& options) {
    VerifyReport report;
    or_throw([&] { with_threads(options.threads, [&] { report = verify_library(options); }); });
    if (!options.strict) return report;
    for (const Problem& warning : std::exchange(report.warnings, {}))
        report.files.push_back({.file = warning.file, .warnings = {warning}});
    for (FileVerdict& verdict : report.files) add_problems(verdict.failures, std::exchange(verdict.warnings, {}), "");
    return report;
}

}  // namespace shipshape
