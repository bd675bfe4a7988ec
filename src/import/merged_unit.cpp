#include "import/merged_unit.h"

#include "base/text.h"
#include "contract/clip_states.h"
#include "contract/gait.h"
#include "edit/check_images.h"
#include "edit/in_place.h"
#include "edit/place.h"
#include "import/bind.h"
#include "import/clip_choice.h"
#include "model/check.h"
#include "rig/rig_statue.h"

namespace shipshape {
namespace {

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
        Problems warnings = &download == downloads.data() ? Problems() : download.warnings;
        for (const Clip& source : download.model.clips) {
            MergedClip& chosen = *entry++;
            if (chosen.name.empty()) continue;
            Clip& clip = clips.emplace_back(
                about_file(chosen.file, [&] { return binder.bind(source, options.allow_unbound, warnings); }));
            clip.name = chosen.name;
            chosen.retargeted = binder.retargets();
            drop_idle_morph_tracks(character, clip, warnings);
            if (stays_in_place(chosen, options)) remove_root_motion(character, clip);
        }
        warnings.erase(std::ranges::unique(warnings).begin(), warnings.end());
        add_problems(report.warnings, std::move(warnings), download.path.string());
    }
    return clips;
}

void refuse_unmatched(const std::vector<Download>& downloads, const MergeReport& report, const MergeOptions& options) {
    for (const auto& [name, usual] : options.bones) {
        const auto has_it = [&](const Download& one) {
            return std::ranges::count(one.model.nodes, name, &Node::name) > 0;
        };
        if (std::ranges::none_of(downloads, has_it))
            fail("no file has a bone called " + json_string(name), "shipshape inspect FILE --nodes lists them");
    }
    for (const std::string& name : options.in_place_clips) {
        const MergeOptions one{.in_place_clips = {name}};
        if (std::ranges::none_of(report.clips, [&](const MergedClip& clip) { return stays_in_place(clip, one); }))
            fail("no clip, file or state is called " + json_string(name), "name one as merge prints it");
    }
}

bool moves_humanoid(const Download& download) {
    return !download.model.clips.empty() && find_humanoid(download.model);
}

/// A statue gets a skeleton when there are a humanoid's clips for it. Returns why it could not.
std::optional<Problem> rig_if_needed(std::vector<Download>& downloads, const RigHints& hints, MergeReport& report) {
    Model& character = downloads.front().model;
    if (!is_statue(character) || std::ranges::none_of(downloads, moves_humanoid)) return std::nullopt;
    return attempt(report.character, [&] {
        Problems warnings;
        rig_statue(character, hints, false, warnings);
        add_problems(report.warnings, std::move(warnings), report.character);
    });
}

/// It is an error only when such a clip is kept, and must be bound.
void report_unrigged(Problem problem, const std::vector<Download>& downloads, const MergeOptions& options,
                     MergeReport& report) {
    problem.message = "the clips move a skeleton, and the character has none; " + problem.message;
    const auto needs_skeleton = [&](const MergedClip& clip) {
        return !clip.name.empty() && std::ranges::any_of(downloads, [&](const Download& download) {
            return download.path == clip.file && moves_humanoid(download);
        });
    };
    if (!options.allow_unbound && std::ranges::any_of(report.clips, needs_skeleton)) throw Error(std::move(problem));
    report.warnings.push_back(std::move(problem));
}

}  // namespace

Model merge_unit(std::vector<Download> downloads, const MergeOptions& options, const RigHints& hints,
                 MergeReport& report) {
    report.character = downloads.front().path.string();
    add_problems(report.warnings, downloads.front().warnings, report.character);
    const std::optional<Problem> unrigged = rig_if_needed(downloads, hints, report);
    std::vector<FoundClip> found;
    for (const Download& download : downloads) {
        for (const Clip& clip : download.model.clips) found.push_back({download.path, &clip, &download.model});
    }
    report.clips = choose_clips(found, options, default_conventions());
    if (unrigged) report_unrigged(*unrigged, downloads, options, report);
    refuse_unmatched(downloads, report, options);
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
        if (is_gait(entry.state))
            entry.speed = ground_speed(character, *std::ranges::find(character.clips, entry.name, &Clip::name));
    }
    character.source_hash.clear();
    return character;
}

}  // namespace shipshape
