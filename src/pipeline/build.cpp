#include "shipshape/build.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/shell.h"
#include "base/text.h"
#include "net/bucket_cache.h"
#include "pipeline/outcomes.h"
#include "pipeline/publication.h"
#include "pipeline/recorded_flags.h"
#include "platform/threads.h"
#include "prepare/drawn.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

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

CacheBackend choose_cache(const BuildOptions& options) {
    const bool is_wanted = options.use_cache && !options.check;
    if (options.cache.starts_with("s3://"))
        return is_wanted ? bucket_cache(options.cache, options.endpoint) : CacheBackend();
    if (options.cache.find("://") != std::string::npos)
        throw Error({"", "bad-usage", "the cache must be a folder or a bucket",
                     "name a folder or s3://BUCKET/PREFIX, or use --no-cache"});
    return folder_cache(chosen_cache_folder(is_wanted, options.cache));
}

void refuse_bad_shard(const Shard& shard, const Cache& cache) {
    if (shard.count < 1 || shard.index < 0 || shard.index > shard.count)
        throw Error({"", "bad-usage", fmt::format("there is no shard {} of {}", shard.index, shard.count),
                     "write it as I/N, with I from 1 to N"});
    if (!cache.is_on())
        throw Error({"", "bad-usage", "a shard only fills the cache, and there is none",
                     "name a shared one with --cache, and leave out --no-cache and --check"});
}

/// Warnings come from a cache that does not know where the source folder is, and that another system may have filled.
Problems with_real_paths(Problems warnings, const Source& source) {
    for (Problem& warning : warnings) {
        const std::string cached = warning.remedy;
        for (const Quoting quoting : {Quoting::posix, Quoting::windows}) {
            const std::string command = "shipshape pivot " + shell_word(source.relative, quoting);
            if (cached.find(command) != std::string::npos)
                warning.remedy = replaced(cached, command, "shipshape pivot " + shell_word(source.model.string()));
        }
    }
    return warnings;
}

/// A flag that says what the settings do already leaves the manifest as it would be without it.
BuildOptions without_needless_flags(BuildOptions options, const Library& library) {
    const auto all_have = [&](const auto& flag, const auto& setting) {
        return std::ranges::all_of(library.sources,
                                   [&](const Source& source) { return source.settings.*setting == flag; });
    };
    if (all_have(options.effort, &Settings::effort)) options.effort.reset();
    if (all_have(options.target, &Settings::target)) options.target.reset();
    return options;
}

/// Empty when it must be done again.
std::optional<BuildReport> try_build(const BuildOptions& options, bool is_last_try) {
    const Library library = find_sources(options.source);
    const Publication publication(library, options);
    // A bad output folder, flags that no asset could be built with, and a manifest that is not ours to replace, stop
    // the build at once.
    BuildOptions flags = options;
    if (!flags.target) flags.target = Target::web;
    in_parallel({[&] { refuse_bad_output(options, library); }, [&] { choose_recipe(Settings(), flags); },
                 [&] { previous_manifest(options.output); }});

    BuildContext context{Cache(choose_cache(options))};
    if (options.shard) refuse_bad_shard(*options.shard, context.cache);
    std::vector<Outcome> outcomes = build_assets(library.sources, options, context);

    BuildReport report{.warnings = library.warnings,
                       .textures_encoded = context.textures_encoded,
                       .rungs_simplified = context.lods_simplified};
    report.errors = publication.unreachable_folders();
    Manifest manifest{.flags = record_flags(without_needless_flags(options, library))};
    if (!options.shard) manifest.sprites = ship_drawn(library.drawn, options, report);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        add_problems(report.differences, outcomes[i].differences, "");
        if (outcomes[i].error) report.errors.push_back(*outcomes[i].error);
        if (!outcomes[i].record) continue;
        manifest.assets[library.sources[i].id] = std::move(outcomes[i].record->listing);
        report.assets.push_back(std::move(outcomes[i].record->report));
        add_problems(report.warnings, with_real_paths(outcomes[i].record->warnings, library.sources[i]),
                     library.sources[i].model.string());
    }
    add_problems(options.shard ? report.errors : report.warnings, context.cache.warnings(), "");
    if (options.shard || (report.assets.empty() && report.drawn_sprites.empty())) return report;
    bool is_done = true;
    if (const auto error =
            attempt("", [&] { is_done = publication.publish(std::move(manifest), is_last_try, report); }))
        report.errors.push_back(*error);
    return is_done ? std::optional(std::move(report)) : std::nullopt;
}

BuildReport build_library(const BuildOptions& options) {
    constexpr int most_tries = 3;
    for (int tries = 1;; ++tries) {
        if (std::optional<BuildReport> report = try_build(options, tries == most_tries)) return std::move(*report);
    }
}

}  // namespace

BuildReport build(const BuildOptions& options) {
    BuildReport report;
    or_throw([&] { with_threads(options.threads, [&] { report = build_library(options); }); });
    return report;
}

}  // namespace shipshape
