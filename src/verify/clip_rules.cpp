#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "contract/gait.h"
#include "model/motion.h"
#include "platform/threads.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

bool drives_morphs(const Clip& clip) {
    return std::ranges::any_of(clip.tracks, [](const Track& track) { return track.channel >= Channel::weights; });
}

/// The shipped clip's tracks, pointed at the master's nodes.
Clip on_master(const Pairing& file, const Clip& shipped) {
    Clip clip;
    for (const Track& track : shipped.tracks) {
        if (track.channel == Channel::pointer) continue;
        std::vector<int> nodes{file.match.to_source[track.node]};
        if (const auto group = file.groups.find(file.owner[track.node]);
            track.channel == Channel::weights && group != file.groups.end()) {
            nodes = group->second.in_master;
        }
        for (const int node : nodes) {
            if (node >= 0) clip.tracks.emplace_back(track).node = node;
        }
    }
    return clip;
}

struct Drift {
    double distance_m = 0;
    double time_s = 0;
};

/// At every time, the largest first.
std::vector<Drift> drift_bounds(const Model& model, const NodeInfluence& influence, const Clip& exact,
                                const Clip& shipped) {
    std::vector<Drift> bounds;
    for (const double time_s : probe_times_s({&exact, &shipped})) {
        bounds.push_back(
            {drift_bound_m(influence, world_pose_at(model, exact, time_s), world_pose_at(model, shipped, time_s)),
             time_s});
    }
    std::ranges::stable_sort(bounds, std::greater(), &Drift::distance_m);
    return bounds;
}

/// Bounds the drift cheaply at every time, then visits the vertices only while a bound could beat what was found.
Drift worst_drift(const Model& model, const NodeInfluence& influence, const Clip& exact, const Clip& shipped,
                  double limit_m) {
    const std::vector<Drift> bounds = drift_bounds(model, influence, exact, shipped);
    constexpr std::size_t enough_visits = 4;
    Drift worst;
    for (std::size_t i = 0; i < bounds.size() && bounds[i].distance_m > worst.distance_m; ++i) {
        const bool is_decided = bounds[i].distance_m <= limit_m || worst.distance_m > limit_m;
        if (is_decided && i >= enough_visits) break;
        const double distance_m = drift_m(model, world_pose_at(model, exact, bounds[i].time_s),
                                          world_pose_at(model, shipped, bounds[i].time_s));
        if (distance_m > worst.distance_m) worst = {distance_m, bounds[i].time_s};
    }
    return worst;
}

}  // namespace

std::vector<ShippedClip> find_shipped_clips(const std::vector<const Pairing*>& files) {
    std::map<std::string, std::vector<ShippedClip>> by_name;
    for (const Pairing* file : files) {
        for (const Clip& clip : file->copy.clips) by_name[clip.name].push_back({file, &clip});
    }
    std::vector<ShippedClip> found;
    for (const Clip& clip : files.front()->master.model.clips) {
        // Clips of one name, or of none, are told apart by their length and kind, and then by their order.
        std::vector<ShippedClip>& candidates = by_name[clip.name];
        const auto best = std::ranges::min_element(candidates, {}, [&](const ShippedClip& other) {
            return std::pair(std::lround(std::min(100 * std::abs(duration_s(*other.clip) - duration_s(clip)), 1e9F)),
                             drives_morphs(*other.clip) != drives_morphs(clip));
        });
        found.push_back(best == candidates.end() ? ShippedClip() : *best);
        if (best != candidates.end()) candidates.erase(best);
    }
    return found;
}

void check_clips(const Pairing& lod, const std::vector<ShippedClip>& clips, Findings& findings) {
    const Model& source = lod.master.model;
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const std::string label = clip_label(source, i);
        if (clips[i].clip == nullptr) {
            missing.push_back(label);
            continue;
        }
        const double before_s = duration_s(source.clips[i]);
        const double after_s = duration_s(*clips[i].clip);
        const std::string message =
            fmt::format("the clip {} lasts {:.3f} s, and {:.3f} s in its source", label, after_s, before_s);
        constexpr double frame_s = 1.0 / 30;
        if (std::abs(after_s - before_s) > frame_s) {
            findings.fail("clip-duration", message, lod.remedy);
        } else if (std::abs(after_s - before_s) > 1e-3) {
            findings.soft_failure("clip-duration", message, lod.remedy);
        }
        const std::string lost = first_loss(source.clips[i].carried.extras, clips[i].clip->carried.extras, "extras");
        if (!lost.empty())
            findings.fail("property-missing", fmt::format("{} of the clip {} is missing or changed", lost, label),
                          lod.remedy);
    }
    if (!missing.empty())
        findings.fail("clip-missing",
                      fmt::format("{} missing or renamed: {}", counted(missing.size(), "clip"), some_of(missing)),
                      lod.remedy);
}

double measure_motion(const Pairing& file, const std::vector<ShippedClip>& clips, Findings& findings) {
    if (std::ranges::find(clips, &file, &ShippedClip::file) == clips.end()) return 0;
    const Model& source = file.master.model;
    const double size_m = file.master.unit.size_m;
    const double limit = file.master.conventions.limits.motion_share;
    const NodeInfluence influence = find_node_influence(source, 0);
    NodeInfluence own_sizes = influence;
    const bool has_small_things = judge_by_own_size(own_sizes, source, size_m);
    std::vector<Drift> drifts(clips.size());
    std::vector<Drift> own_drifts(clips.size());
    parallel_for(clips.size(), [&](std::size_t i) {
        if (clips[i].file != &file) return;
        const Clip shipped = on_master(file, *clips[i].clip);
        drifts[i] = worst_drift(source, influence, source.clips[i], shipped, limit * size_m);
        if (has_small_things) own_drifts[i] = drift_bounds(source, own_sizes, source.clips[i], shipped).front();
    });
    double worst = 0;
    for (std::size_t i = 0; i < drifts.size(); ++i) {
        const double share = drifts[i].distance_m / size_m;
        worst = std::max(worst, share);
        // The bound is of a box round each node, and so may be above what any vertex does.
        if (share <= limit && own_drifts[i].distance_m > 2 * limit * size_m) {
            findings.warn("motion-off",
                          fmt::format("the clip {} puts a small thing or a camera up to {} of its own size out of "
                                      "place at {:.2f} s (limit {})",
                                      clip_label(source, i), percent(own_drifts[i].distance_m / size_m),
                                      own_drifts[i].time_s, percent(limit)),
                          file.remedy);
        }
        if (share <= limit) continue;
        findings.fail("motion-off",
                      fmt::format("the clip {} puts a vertex {} of the diagonal out of place at {:.2f} s (limit {})",
                                  clip_label(source, i), percent(share), drifts[i].time_s, percent(limit)),
                      file.remedy);
    }
    return worst;
}

}  // namespace shipshape
