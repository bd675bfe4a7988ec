#include "shipshape/repair.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/problem_json.h"
#include "base/text.h"
#include "commands/restore_hierarchy.h"
#include "contract/node_match.h"
#include "geometry/hausdorff.h"
#include "gltf/glb.h"
#include "gltf/patch.h"
#include "platform/threads.h"
#include "verify/checks.h"
#include "verify/pattern.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_merged(const std::string& how) {
    fail("it cannot be repaired, since geometry was merged: " + how,
         "optimise it again from the output of shipshape pivot, keeping named nodes apart (gltfpack -kn; "
         "gltf-transform without join and instance)");
}

/// A part can be fixed only if it still carries its own faces and no others.
void require_own_faces(const Master& master, const Model& repaired) {
    const NodeMatch match = match_nodes(master.model, repaired);
    const WorldPose before = rest_world_pose(master.model);
    const WorldPose after = rest_world_pose(repaired);
    const bool is_whole = drawn_triangles(repaired) >= drawn_triangles(master.model);
    const Tier& tier = is_whole ? master.conventions.tiers.front() : master.conventions.tiers.back();
    const double limit_m = tier.error * master.unit.size_m;
    for (const Part& part : master.unit.parts) {
        const std::string name = node_label(master.model, part.node);
        const Surface own = carried_surface(master.model, before, part.node);
        const Surface found = carried_surface(repaired, after, match.to_copy[part.node]);
        if (found.triangles.empty() && !own.triangles.empty())
            refuse_merged("the faces of " + name + " are now part of another mesh");
        const double off_m = HausdorffDistance()
                                 .measure(own, found, {.limit = limit_m, .resolution = limit_m, .known = limit_m / 2})
                                 .largest;
        if (off_m > limit_m) {
            refuse_merged(fmt::format("{} carries other faces than in its source, up to {} of the diagonal away", name,
                                      percent(off_m / master.unit.size_m)));
        }
    }
}

RepairedFile repair_file(const Master& master, const Source& source, const Path& shipped, const Path& output) {
    if (is_inside(output, source.model)) fail("the output is the source itself", "name another file");
    const Blob glb = read_file(shipped);
    const Model before = read_model(open_gltf(glb)).model;
    RestoredHierarchy after = restore_hierarchy(master, before);
    require_own_faces(master, after.model);
    const Blob patched(patch_nodes(glb, before, after.model, after.new_holders));

    BuildOutput repaired{.source_path = source.model.string()};
    repaired.lods.push_back({{.file = output.string()}, read_outline(split_glb(patched).json.view())});
    run_checks(master, repaired);
    Problems& remaining = repaired.lods.front().verdict.failures;
    if (const auto merged = std::ranges::find(remaining, "mesh-missing", &Problem::rule); merged != remaining.end())
        refuse_merged(merged->message);
    if (!file_holds(output, patched.view())) write_file(output, patched.view());
    const bool changed = text_of(patched.view()) != text_of(glb.view());
    return {shipped.string(), output.string(),     std::move(after.pivots), std::move(after.lost_nodes),
            changed,          std::move(remaining)};
}

/// Paths from the shipped folder.
std::vector<std::string> shipped_files(const Source& source, const RepairOptions& options) {
    std::set<std::string> paths;
    const std::vector<std::string> usual{"{path}.glb", "{id}.glb", "{id}.{tier}.glb"};
    for (const std::string& pattern : options.pattern.empty() ? usual : std::vector{options.pattern}) {
        for (const PatternFile& file : expand_pattern(pattern, source, source.settings.tiers)) {
            if (fs::is_regular_file(options.shipped / file.path)) paths.insert(file.path);
        }
    }
    return {paths.begin(), paths.end()};
}

RepairReport repair_asset(const Source& source, const RepairOptions& options) {
    RepairReport report;
    std::vector<std::pair<Path, Path>> jobs;
    if (fs::is_directory(options.shipped)) {
        for (const std::string& path : shipped_files(source, options))
            jobs.emplace_back(options.shipped / path, options.output / path);
    } else {
        jobs.emplace_back(options.shipped, fs::is_directory(options.output)
                                               ? options.output / options.shipped.filename()
                                               : options.output);
    }
    if (jobs.empty()) {
        report.warnings.push_back({source.model.string(), "file-missing",
                                   "no file in " + options.shipped.string() + " is named after it",
                                   "say how they are named, as in --pattern '{id}_{tier}.glb'"});
        return report;
    }
    const std::optional<Problem> error = attempt(source.model.string(), [&] {
        const Master master = prepare(source, open_source(source));
        add_problems(report.warnings, judge_source(master, source.model.string()).failures, "");
        for (const auto& job : jobs) {
            const auto refusal = attempt(job.first.string(), [&] {
                report.files.push_back(repair_file(master, source, job.first, job.second));
            });
            if (refusal) report.errors.push_back(*refusal);
        }
    });
    if (error) report.errors.push_back(*error);
    return report;
}

RepairReport repair_library(const RepairOptions& options) {
    const Library library = find_models(options.source);
    const std::string shipped = options.shipped.string();
    if (!fs::exists(options.shipped))
        throw Error({shipped, "unreadable", "there is no such file or folder", "check the path"});
    if (fs::is_directory(options.source) && !fs::is_directory(options.shipped)) {
        throw Error(
            {shipped, "bad-usage", "one file cannot be repaired from a folder of sources", "name its one source"});
    }
    if (fs::is_directory(options.source) && is_inside(options.output, options.source)) {
        throw Error({options.output.string(), "output-in-source", "the output folder is inside the source folder",
                     "name a folder outside the sources"});
    }
    if (!options.pattern.empty()) check_pattern(options.pattern, library.sources.size());
    std::vector<RepairReport> reports(library.sources.size());
    for_each_asset(reports.size(), [&](std::size_t i) { reports[i] = repair_asset(library.sources[i], options); });
    RepairReport all;
    for (RepairReport& report : reports) {
        all.files.insert(all.files.end(), report.files.begin(), report.files.end());
        add_problems(all.errors, std::move(report.errors), "");
        add_problems(all.warnings, std::move(report.warnings), "");
    }
    if (all.files.empty() && all.errors.empty()) {
        throw Error({shipped, "file-missing", "no file in it is named after a source",
                     "say how they are named, as in --pattern '{id}_{tier}.glb'"});
    }
    return all;
}

}  // namespace

RepairReport repair(const RepairOptions& options) {
    RepairReport report;
    or_throw([&] { report = repair_library(options); });
    return report;
}

std::string to_json(const RepairReport& report) {
    OrderedJson files = OrderedJson::array();
    bool ok = report.errors.empty();
    for (const RepairedFile& file : report.files) {
        ok = ok && file.remaining.empty();
        files.push_back({{"shipped", file.shipped},
                         {"output", file.output},
                         {"changed", file.changed},
                         {"pivots", file.pivots},
                         {"nodes", file.nodes},
                         {"remaining", to_json_list(file.remaining)}});
    }
    return to_pretty_text({{"ok", ok},
                           {"files", std::move(files)},
                           {"errors", to_json_list(report.errors)},
                           {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
