#include "shipshape/build.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"
#include "build/asset_cache.h"
#include "prepare/drawn.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// What became of one source.
struct Outcome {
    std::optional<AssetRecord> record;
    std::optional<Problem> error;
    Problems differences;
};

/// Whether a later build would find a file at `path` among its sources.
bool would_be_read_back(const Path& path, const Path& source) {
    if (!fs::is_directory(source) || !is_inside(path, source)) return false;
    const Path below = fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::canonical(source));
    return std::ranges::none_of(below, [](const Path& name) { return name != "." && name.string().starts_with('.'); });
}

void refuse_bad_output(const BuildOptions& options, const Library& library) {
    if (options.output.empty()) fail("no output folder was given", "name one with -o");
    if (fs::exists(options.output) && !fs::is_directory(options.output)) {
        throw Error(
            {options.output.string(), "bad-usage", "the output must be a folder, and this is a file", "name a folder"});
    }
    const auto lands_in_source = [&](const Source& source) {
        return would_be_read_back((options.output / source.id).parent_path(), options.source);
    };
    const bool may_land =
        is_inside(options.source, options.output) && std::ranges::any_of(library.sources, lands_in_source);
    const auto is_linked_in = [&](const Source& source) { return is_inside(source.model, options.output); };
    const bool is_linked = fs::is_directory(options.source) && !is_inside(options.source, options.output) &&
                           std::ranges::any_of(library.sources, is_linked_in);
    if (!may_land && !is_linked && !would_be_read_back(options.output, options.source)) return;
    throw Error({options.output.string(), "output-in-source",
                 "the output folder is inside the source folder " + options.source.string() +
                     ", so it would be read back as a source",
                 "name a folder outside the sources"});
}

Manifest previous_manifest(const Path& path) {
    return about_file(path.string(),
                      [&] { return fs::exists(path) ? read_manifest(read_file(path).view()) : Manifest(); });
}

Problem difference(const Path& path) {
    return {path.string(), "differs",
            fs::exists(path) ? "it differs from a fresh build" : "a fresh build has this file, and it is missing",
            "run the same build without --check"};
}

/// Writes the files that are not there yet; or, for a check, only notes them.
void deliver(const std::map<std::string, Blob>& files, const BuildOptions& options, Problems& differences) {
    for (const auto& [path, bytes] : files) {
        if (file_holds(options.output / path, bytes.view())) continue;
        if (options.check) {
            differences.push_back(difference(options.output / path));
        } else {
            write_file(options.output / path, bytes.view());
        }
    }
}

/// Those that fail are reported, and left out.
std::map<std::string, ManifestDrawn> ship_drawn(const std::vector<DrawnSource>& sources, const BuildOptions& options,
                                                BuildReport& report) {
    std::map<std::string, ManifestDrawn> listings;
    for (const DrawnSource& source : sources) {
        const std::optional<Problem> error = attempt(source.file.string(), [&] {
            if (listings.contains(source.id))
                fail("another sprite has the id " + source.id + " too", "rename or remove one of them");
            const DrawnFiles drawn = prepare_drawn(source);
            deliver(drawn.files, options, report.differences);
            listings[source.id] = drawn.listing;
            report.drawn_sprites.push_back(source.id);
        });
        if (error) report.errors.push_back(*error);
    }
    return listings;
}

Outcome build_asset(const Source& source, const BuildOptions& options, Workshop& workshop) {
    Outcome outcome;
    outcome.error = attempt(source.model.string(), [&] {
        const Recipe recipe = choose_recipe(source.settings, options);
        const SourceFiles files = open_source(source);
        const std::string key = asset_key(source, files, recipe);
        std::optional<BuiltAsset> built = recall_asset(workshop.cache, key, options.output);
        if (!built) {
            built = build_ladder(source, files, recipe, workshop);
            store_asset(workshop.cache, key, *built);
        }
        deliver(built->files, options, outcome.differences);
        outcome.record = std::move(built->record);
    });
    return outcome;
}

std::vector<Outcome> build_assets(const std::vector<Source>& sources, const BuildOptions& options, Workshop& workshop) {
    // The largest go first, so that no core is left with one of them at the end.
    std::vector<std::pair<std::uintmax_t, std::size_t>> order;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        std::error_code unreadable;
        order.emplace_back(fs::file_size(sources[i].model, unreadable), i);
    }
    std::ranges::sort(order, std::greater());
    std::vector<Outcome> outcomes(sources.size());
    std::mutex progress;
    std::size_t done = 0;
    if (options.on_progress) options.on_progress(done, sources.size());
    parallel_for(order.size(), [&](std::size_t i) {
        outcomes[order[i].second] = build_asset(sources[order[i].second], options, workshop);
        const std::scoped_lock lock(progress);
        if (options.on_progress) options.on_progress(++done, sources.size());
    });
    return outcomes;
}

/// A source that failed keeps the entry that it had.
template <class Sources, class Listings>
void keep_failed(const Sources& sources, const Listings& previous, Listings& listings) {
    for (const auto& source : sources) {
        if (const auto kept = previous.find(source.id); kept != previous.end()) listings.insert(*kept);
    }
}

void publish_manifest(const Library& library, Manifest manifest, const BuildOptions& options, BuildReport& report) {
    const Path path = options.output / manifest_name;
    std::optional<FolderLock> lock;
    if (!options.check) lock.emplace(options.output);
    const Manifest previous = previous_manifest(path);
    keep_failed(library.sources, previous.assets, manifest.assets);
    keep_failed(library.drawn, previous.sprites, manifest.sprites);
    const std::string text = write_manifest(manifest);
    if (file_holds(path, bytes_of(text))) return;
    if (options.check) {
        report.differences.push_back(difference(path));
        return;
    }
    write_file(path, bytes_of(text));
    std::vector<std::string> dropped;
    for (const auto& [id, asset] : previous.assets) {
        if (!manifest.assets.contains(id)) dropped.push_back(id);
    }
    for (const auto& [id, drawn] : previous.sprites) {
        if (!manifest.sprites.contains(id)) dropped.push_back(id);
    }
    if (dropped.empty()) return;
    report.warnings.push_back({path.string(), "assets-dropped",
                               "it no longer lists what is not among these sources: " + some_of(dropped),
                               "to keep them, build the folder that holds all the sources"});
}

BuildReport build_library(const BuildOptions& options) {
    const Library library = find_sources(options.source);
    refuse_bad_output(options, library);
    // Flags that no asset could be built with, and a manifest that is not ours to replace, stop the build at once.
    BuildOptions flags = options;
    if (!flags.target) flags.target = Target::web;
    choose_recipe(Settings(), flags);
    previous_manifest(options.output / manifest_name);

    Workshop workshop{Cache(chosen_cache_folder(options.use_cache && !options.check, options.cache))};
    const std::vector<Outcome> outcomes = build_assets(library.sources, options, workshop);

    BuildReport report{.warnings = library.warnings,
                       .textures_encoded = workshop.textures_encoded,
                       .rungs_simplified = workshop.rungs_simplified};
    Manifest manifest{.sprites = ship_drawn(library.drawn, options, report)};
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        add_problems(report.differences, outcomes[i].differences, "");
        if (outcomes[i].error) report.errors.push_back(*outcomes[i].error);
        if (!outcomes[i].record) continue;
        manifest.assets[library.sources[i].id] = outcomes[i].record->listing;
        report.assets.push_back(outcomes[i].record->report);
        add_problems(report.warnings, outcomes[i].record->warnings, library.sources[i].model.string());
    }
    add_problems(report.warnings, workshop.cache.warnings(), "");
    if (report.assets.empty() && report.drawn_sprites.empty()) return report;
    if (const auto error = attempt("", [&] { publish_manifest(library, std::move(manifest), options, report); }))
        report.errors.push_back(*error);
    return report;
}

}  // namespace

BuildReport build(const BuildOptions& options) {
    BuildReport report;
    or_throw([&] { with_threads(options.threads, [&] { report = build_library(options); }); });
    return report;
}

}  // namespace shipshape
