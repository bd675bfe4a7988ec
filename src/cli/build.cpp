#include "shipshape/build.h"

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/build_flags.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "pipeline/watch.h"

namespace shipshape::cli {
namespace {

using Row = std::vector<std::string>;

struct BuildFlags {
    BuildOptions options;
    std::string source;
    std::string output;
    std::string shard;
    bool no_cache = false;
    bool watch = false;
};

Row cost_row(std::string asset, std::string tier, const Cost& cost, std::string error = "", std::string looks = "",
             std::string note = "") {
    return {std::move(asset),          std::move(tier),  byte_size(cost.bytes), grouped(cost.triangles),
            byte_size(cost.gpu_bytes), std::move(error), std::move(looks),      std::move(note)};
}

std::string note_on(const LodReport& lod) {
    std::string note = lod.rebaked ? "rebaked" : "";
    if (lod.stopped_short)
        note += (note.empty() ? "stops short of " : "; stops short of ") + grouped(lod.triangle_target);
    return note;
}

void add(Cost& total, const Cost& cost) {
    total = {total.bytes + cost.bytes, total.triangles + cost.triangles, total.gpu_bytes + cost.gpu_bytes};
}

/// Assets that came from the cache count in the totals, but get rows only when `all` are wanted.
std::string closing_table(const BuildReport& report, bool all) {
    std::vector<Row> rows{{"asset", "tier", "bytes", "triangles", "GPU memory", "error", "looks, worst patch", ""}};
    Cost sources;
    std::map<int, Cost, std::greater<>> tiers;
    std::uint64_t clips = 0;
    std::uint64_t sprites = 0;
    for (const AssetReport& asset : report.assets) {
        add(sources, asset.source);
        for (const LodReport& lod : asset.rungs) add(tiers[lod.tier], lod.cost);
        clips += asset.animations_bytes;
        sprites += asset.sprite_bytes;
        if (asset.cached && !all) continue;
        rows.push_back(cost_row(printable(asset.id), "source", asset.source));
        for (const LodReport& lod : asset.rungs) {
            rows.push_back(cost_row(
                "", std::to_string(lod.tier), lod.cost, percent(lod.error),
                fmt::format("{:.1f} dB, {:.2f}", lod.appearance.psnr_db, lod.appearance.worst_patch), note_on(lod)));
        }
        if (asset.animations_bytes > 0) rows.push_back({"", "clips", byte_size(asset.animations_bytes)});
        if (asset.sprite_bytes > 0) rows.push_back({"", "sprite", byte_size(asset.sprite_bytes)});
    }
    if (report.assets.size() > 1 || rows.size() == 1) {
        rows.push_back(cost_row("total", "source", sources));
        for (const auto& [tier, cost] : tiers) rows.push_back(cost_row("", std::to_string(tier), cost));
        if (clips > 0) rows.push_back({"", "clips", byte_size(clips)});
        if (sprites > 0) rows.push_back({"", "sprites", byte_size(sprites)});
    }
    return table(rows);
}

std::string summary(const BuildReport& report, const BuildOptions& options) {
    const std::string failed = report.errors.empty() ? "" : "; " + counted(report.errors.size(), "error");
    if (const auto& shard = options.shard) {
        return fmt::format("Shard {}/{} put {} in the cache ({} there already){}.\n", shard->index, shard->count,
                           counted(report.assets.size(), "asset"),
                           std::ranges::count(report.assets, true, &AssetReport::cached), failed);
    }
    if (options.check) {
        const std::string verdict = report.differences.empty()
                                        ? "no file differs"
                                        : counted(report.differences.size(), "file") + " would change";
        return fmt::format("Built {} afresh: {} in {}{}.\n", counted(report.assets.size(), "asset"), verdict,
                           printable(options.output.string()), failed);
    }
    return fmt::format(
        "Built {} into {} ({} unchanged, {} encoded){}{}.\n", counted(report.assets.size(), "asset"),
        printable(options.output.string()), std::ranges::count(report.assets, true, &AssetReport::cached),
        counted(report.textures_encoded, "texture"),
        report.drawn_sprites.empty() ? "" : ", with " + counted(report.drawn_sprites.size(), "drawn sprite"), failed);
}

Status build_once(BuildOptions options, bool json, bool list_all) {
    options.on_progress = progress_bar("Building");
    const BuildReport report = build(options);
    print_problems("warning", report.warnings);
    if (!json && !options.check && !report.assets.empty()) print(closing_table(report, list_all) + "\n");
    for (std::size_t i = 0; i < report.differences.size() && !json; ++i) print(to_text(report.differences[i]) + "\n");
    print_problems("error", report.errors);
    print(json ? to_json(report) : summary(report, options));
    if (!report.errors.empty()) return Status::bad_input;
    return report.differences.empty() ? Status::fine : Status::check_failed;
}

Shard read_shard(const std::string& text) {
    Shard shard;
    char slash = 0;
    std::istringstream stream(text);
    if (!(stream >> shard.index >> slash >> shard.count) || slash != '/' || !stream.eof())
        refuse_value(text, "--shard I/N");
    return shard;
}

Status run_build(BuildFlags& flags, bool json) {
    BuildOptions& options = flags.options;
    options.source = flags.source;
    options.output = flags.output;
    options.use_cache = !flags.no_cache;
    if (!flags.shard.empty()) options.shard = read_shard(flags.shard);
    if (!flags.watch) return build_once(options, json, true);
    bool is_first = true;
    watch(options.source, [&] {
        // What stops the first build is the command's fault; what stops a later one, the next save may fix.
        if (std::exchange(is_first, false)) {
            build_once(options, json, true);
        } else {
            reporting_errors(json, [&] { return build_once(options, json, false); });
        }
        print_note("Watching " + printable(flags.source) + " for changes; Ctrl+C stops.");
    });
    return Status::fine;
}

}  // namespace

Action define_build(Command& command) {
    const auto flags = std::make_shared<BuildFlags>();
    BuildOptions& options = flags->options;
    command.describe("Build models into game-ready files, with a chain of LODs for each",
                     "  shipshape build models -o out --rebake\n  shipshape build knight.glb -o out --target godot "
                     "--tiers 1024,256");
    command.required("SRC", flags->source, "One model (glTF, FBX, OBJ, VRM or ZIP), or a folder of them");
    command.required("-o,--output", flags->output, "The folder to write");
    define_build_flags(command, options, flags->no_cache);
    command.flag("--check", options.check, "Build afresh, write nothing, and fail if the output differs");
    command.flag("--watch", flags->watch, "Build again whenever a source changes");
    command.option("--shard", "I/N", flags->shard, "Put only share I of N into the cache, and write no output");
    command.exclusive("--check", "--watch");
    command.exclusive("--shard", "--watch");
    return [flags](bool json) { return run_build(*flags, json); };
}

}  // namespace shipshape::cli
