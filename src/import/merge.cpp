#include "shipshape/merge.h"

#include <algorithm>

#include "base/problem_json.h"
#include "contract/own_extras.h"
#include "edit/clip_file.h"
#include "gltf/glb.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "import/merged_unit.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// A file that `merge` wrote is marked, and only such a file is replaced unasked.
void refuse_to_overwrite(const Path& path, const std::vector<Download>& downloads, bool overwrite) {
    if (!fs::exists(path)) return;
    const auto is_it = [&](const Download& download) { return fs::equivalent(download.path, path); };
    if (std::ranges::any_of(downloads, is_it))
        throw Error({path.string(), "bad-usage", "it is one of the sources, and would be overwritten",
                     "name another folder with --out"});
    bool is_ours = false;
    attempt("", [&] {
        is_ours = own_extra(read_outline(split_glb(read_file(path)).json.view()).model.asset, "merged") == true;
    });
    if (!is_ours && !overwrite)
        throw Error({path.string(), "bad-usage", "it is there already, and merge did not write it",
                     "name another folder with --out, or add --overwrite"});
}

RigHints rig_hints(const MergeOptions& options) {
    const Placement& placement = options.placement;
    RigHints hints{.up = placement.up};
    add_marks(options.marks, hints);
    if (placement.faces != Facing::plus_z) hints.faces = placement.faces;
    hints.is_turned = placement.turn_deg != std::array<double, 3>{};
    return hints;
}

void write_unit(const DownloadFiles& files, const MergeOptions& options, MergeReport& report) {
    std::vector<Download> downloads = read_downloads(files, options);
    const Path character_path = options.output / "character.glb";
    const Path clips_path = options.output / "animations.glb";
    for (const Path& path : {character_path, clips_path}) refuse_to_overwrite(path, downloads, options.overwrite);
    Model character = merge_unit(std::move(downloads), options, rig_hints(options), report);
    Model animations = make_clip_file(character, std::exchange(character.clips, {}));
    for (Model* model : {&character, &animations}) set_own_extra(model->asset, "merged", true);
    StagedFile character_file(character_path, write_glb(character));
    StagedFile clips_file(clips_path, write_glb(animations));
    const FolderLock lock(options.output);
    write_file(options.output / unfinished_merge_name, {});
    clips_file.commit();
    character_file.commit();
    fs::remove(options.output / unfinished_merge_name);
}

MergeReport merge_downloads(const MergeOptions& options) {
    if (options.output.empty()) fail("no output folder was given", "name one with --out");
    const DownloadFiles files(options, options.output);
    MergeReport report;
    files.naming_archives([&] { write_unit(files, options, report); });
    report.character = files.shown(report.character);
    for (MergedClip& clip : report.clips) clip.file = files.shown(clip.file);
    for (Problem& warning : report.warnings) warning.file = files.shown(warning.file);
    return report;
}

}  // namespace

MergeReport merge(const MergeOptions& options) {
    MergeReport report;
    or_throw([&] { with_threads(options.threads, [&] { report = merge_downloads(options); }); });
    return report;
}

std::string to_json(const MergeReport& report) {
    OrderedJson clips = OrderedJson::array();
    for (const MergedClip& clip : report.clips) {
        OrderedJson entry{{"file", clip.file}, {"source", clip.source_name}, {"kept", !clip.name.empty()}};
        entry.update(clip.name.empty() ? OrderedJson{{"reason", clip.reason}}
                                       : OrderedJson{{"name", clip.name}, {"retargeted", clip.retargeted}});
        if (!clip.state.empty()) entry["state"] = clip.state;
        if (clip.speed) entry["speed"] = *clip.speed;
        clips.push_back(std::move(entry));
    }
    return to_pretty_text({{"ok", true},
                           {"character", report.character},
                           {"clips", std::move(clips)},
                           {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
