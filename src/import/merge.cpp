#include "shipshape/merge.h"

#include <algorithm>

#include "base/problem_json.h"
#include "base/text.h"
#include "contract/gait.h"
#include "contract/own_extras.h"
#include "edit/check_images.h"
#include "edit/clip_file.h"
#include "edit/in_place.h"
#include "edit/place.h"
#include "gltf/glb.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "import/bind.h"
#include "import/clip_choice.h"
#include "import/downloads.h"
#include "model/check.h"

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

/// A file of clips has no mesh for a morph track to drive, so those that change nothing go.
void drop_idle_morph_tracks(const Model& character, Clip& clip, Problems& warnings) {
    const float length_s = duration_s(clip);
    std::vector<Track> kept;
    std::ranges::copy_if(clip.tracks, std::back_inserter(kept), [&](const Track& track) {
        if (track.channel != Channel::weights) return true;
        const std::vector<float> usual = default_weights(character, track.node);
        for (std::size_t key = 0; key < track.times_s.size(); ++key) {
            if (!std::ranges::equal(track.value(key), usual)) return true;
        }
        return false;
    });
    if (const Clip shorter{"", kept}; !kept.empty() && duration_s(shorter) == length_s) clip.tracks = std::move(kept);
    if (std::ranges::find(clip.tracks, Channel::weights, &Track::channel) == clip.tracks.end()) return;
    warnings.push_back({"", "morph-tracks",
                        clip.name + " drives morph targets, which other programs ignore in a file with no mesh",
                        "play it from the output of shipshape build, which puts it back with the mesh"});
}

/// Engines bind a track to its node by name.
void name_driven_nodes(Model& model) {
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) {
            if (model.nodes[track.node].name.empty())
                model.nodes[track.node].name = "node_" + std::to_string(track.node);
        }
    }
}

/// Binds the clips that were chosen, in the order of `report.clips`.
std::vector<Clip> bind_chosen(const std::vector<Download>& downloads, const MergeOptions& options,
                              MergeReport& report) {
    const Model& character = downloads.front().model;
    std::vector<Clip> clips;
    auto entry = report.clips.begin();
    for (const Download& download : downloads) {
        const Binder binder(download.model, character);
        Problems warnings;
        for (const Clip& source : download.model.clips) {
            MergedClip& chosen = *entry++;
            if (chosen.name.empty()) continue;
            Clip& clip = clips.emplace_back(
                about_file(chosen.file, [&] { return binder.bind(source, options.allow_unbound, warnings); }));
            clip.name = chosen.name;
            chosen.retargeted = binder.retargets();
            drop_idle_morph_tracks(character, clip, warnings);
            if (options.in_place) remove_root_motion(character, clip);
        }
        warnings.erase(std::ranges::unique(warnings).begin(), warnings.end());
        add_problems(report.warnings, std::move(warnings), download.path.string());
    }
    return clips;
}

MergeReport merge_downloads(const MergeOptions& options) {
    if (options.output.empty()) fail("no output folder was given", "name one with --out");
    std::vector<Download> downloads = read_downloads(options);
    const Path character_path = options.output / "character.glb";
    const Path clips_path = options.output / "animations.glb";
    for (const Path& path : {character_path, clips_path}) refuse_to_overwrite(path, downloads, options.overwrite);

    MergeReport report{downloads.front().path.string()};
    add_problems(report.warnings, downloads.front().warnings, report.character);
    std::vector<FoundClip> found;
    for (const Download& download : downloads) {
        for (const Clip& clip : download.model.clips) found.push_back({download.path, &clip});
    }
    report.clips = choose_clips(found, options, default_conventions());
    std::vector<Clip> clips = bind_chosen(downloads, options, report);
    if (clips.empty())
        report.warnings.push_back({options.source.string(), "no-clips", "no clip was kept",
                                   "give one a state with --map CLIP=STATE, or add --keep-all"});

    Model character = std::move(downloads.front().model);
    character.clips = std::move(clips);
    about_file(report.character, [&] {
        check_images(character);
        place(character, options.placement);
        name_driven_nodes(character);
        check(character);
    });
    for (MergedClip& entry : report.clips) {
        if (entry.state == "walk")
            entry.speed = ground_speed(character, *std::ranges::find(character.clips, entry.name, &Clip::name));
    }
    Model animations = make_clip_file(character, std::exchange(character.clips, {}));
    character.source_hash.clear();
    for (Model* model : {&character, &animations}) set_own_extra(model->asset, "merged", true);
    const Bytes character_bytes = write_glb(character);
    write_file(clips_path, write_glb(animations));
    write_file(character_path, character_bytes);
    return report;
}

}  // namespace

MergeReport merge(const MergeOptions& options) {
    MergeReport report;
    or_throw([&] { report = merge_downloads(options); });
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
