#include "pipeline/outcomes.h"

#include <mutex>

#include "pipeline/asset_cache.h"
#include "pipeline/cost_estimate.h"
#include "pipeline/memo.h"
#include "pipeline/stages.h"
#include "platform/system.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

std::uint64_t memory_budget(const BuildOptions& options) {
    if (options.memory_mb > 0) return std::uint64_t{1'000'000} * options.memory_mb;
    return physical_memory_bytes() / 2;
}

Outcome build_asset(const Source& source, const std::string& memo, const BuildOptions& options, BuildContext& context) {
    Outcome outcome;
    outcome.error = attempt(source.model.string(), [&] {
        const Recipe recipe = choose_recipe(source.settings, options);
        const SourceFiles files = open_source(source);
        const std::string key = recipe_key(source, recipe).add(files.hash).add(files.bytes).hex();
        // A shard must leave every file in the cache, whatever its own output folder has.
        std::optional<BuiltAsset> built = recall_asset(context.cache, key, options.shard ? Path() : options.output);
        if (!built) {
            built = run_stages(source, files, recipe, context);
            store_asset(context.cache, key, *built);
        }
        if (!options.shard) deliver(built->files, options, outcome.differences);
        if (files.is_self_contained()) leave_memo(context.cache, memo, built->record, options.output);
        outcome.record = std::move(built->record);
    });
    return outcome;
}

}  // namespace

Problem difference(const Path& path) {
    return {path.string(), "differs",
            std::filesystem::exists(path) ? "it differs from a fresh build"
                                          : "a fresh build has this file, and it is missing",
            "run the same build without --check"};
}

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

std::vector<Outcome> build_assets(const std::vector<Source>& sources, const BuildOptions& options,
                                  BuildContext& context) {
    // A memo speaks of one machine's files, and fetching it from a bucket would take longer than reading those.
    const bool keeps_memos = context.cache.is_on() && !options.shard && !options.cache.starts_with("s3://");
    std::vector<Outcome> outcomes(sources.size());
    std::vector<std::string> memos(sources.size());
    std::vector<CostEstimate> estimates(sources.size());
    parallel_for(sources.size(), [&](std::size_t i) {
        attempt("", [&] {
            if (keeps_memos)
                memos[i] = memo_key(sources[i], choose_recipe(sources[i].settings, options), options.output);
            outcomes[i].record = recall_memo(context.cache, memos[i], options.output);
        });
        if (!outcomes[i].record && sources.size() > 1) estimates[i] = estimate_cost(sources[i], options);
    });

    // The longest go first, so that no core is left with one of them at the end.
    std::vector<std::size_t> order =
        options.shard ? assign_to_shard(estimates, *options.shard) : longest_first(estimates);
    const std::size_t total = order.size();
    std::size_t done = std::erase_if(order, [&](std::size_t i) { return outcomes[i].record.has_value(); });
    std::vector<std::uint64_t> weights;
    weights.reserve(order.size());
    for (const std::size_t i : order) weights.push_back(estimates[i].memory_bytes);
    std::mutex progress;
    if (options.on_progress) options.on_progress(done, total);
    for_each_asset(weights, memory_budget(options), [&](std::size_t place) {
        const std::size_t i = order[place];
        outcomes[i] = build_asset(sources[i], memos[i], options, context);
        const std::scoped_lock lock(progress);
        if (options.on_progress) options.on_progress(++done, total);
    });
    return outcomes;
}

}  // namespace shipshape
