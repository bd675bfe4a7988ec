#include "anim/compress.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "anim/tracks.h"
#include "model/motion.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Room for times between the probes, and for engines that work in floats.
constexpr double margin = 0.75;

/// A node without vertices is judged as if it held something of this share of the model's size.
constexpr double attachment_share = 0.03;

/// Motion under this share of the model's size is an exporter's rounding noise.
constexpr double noise_share = 2e-6;

/// However small a motion is, it is kept to within this share of itself.
constexpr double amplitude_share = 0.1;

/// For each node and channel, how far one unit of a track can move a vertex.
using Levers = std::vector<std::array<double, 4>>;

NodeInfluence influence_of(const Model& model, double size_m) {
    NodeInfluence influence = find_node_influence(model, attachment_share * size_m);
    judge_by_own_size(influence, model, size_m);
    return influence;
}

Levers find_levers(const Model& model, const NodeInfluence& influence, double size_m) {
    const WorldPose rest = rest_world_pose(model);
    std::vector<double> reach_m(model.nodes.size());
    std::vector<double> strictness = influence.strictness;
    Levers levers(model.nodes.size());
    const std::vector<int> order = parents_first(model);
    for (const int node : std::views::reverse(order)) {
        const Box& box = influence.box[node];
        const Vec3 far_corner = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs());
        reach_m[node] = std::max({reach_m[node], (rest.world[node].linear().cwiseAbs() * far_corner).norm(),
                                  attachment_share * size_m / strictness[node]});
        const int parent = model.nodes[node].parent;
        const double stretch = parent < 0 ? 1 : largest_stretch(rest.world[parent].linear());
        const double scale = model.nodes[node].rest.scale.cwiseAbs().minCoeff();
        const std::vector<double>& morphs_m = influence.morph_reach_m[node];
        // A morph may move only normals, so its weight is always worth keeping to a few thousandths.
        levers[node] = {stretch > 0 ? stretch : 1, reach_m[node], reach_m[node] / (scale > 0 ? scale : 1),
                        std::max(std::accumulate(morphs_m.begin(), morphs_m.end(), 0.0), 0.2 * size_m)};
        for (std::size_t channel = 0; channel < 3; ++channel) levers[node][channel] *= strictness[node];
        if (parent < 0) continue;
        strictness[parent] = std::max(strictness[parent], strictness[node]);
        const double offset_m = (rest.world[node].translation() - rest.world[parent].translation()).norm();
        reach_m[parent] = std::max(reach_m[parent], offset_m + reach_m[node]);
    }
    return levers;
}

std::vector<float> rest_value(const Pose& rest, const Track& track) {
    const Trs& local = rest.local[track.node];
    if (track.channel == Channel::weights) return rest.weights[track.node];
    if (track.channel == Channel::rotation) {
        const Eigen::Vector4f value = local.rotation.coeffs().cast<float>();
        return {value.begin(), value.end()};
    }
    const Eigen::Vector3f value = (track.channel == Channel::scale ? local.scale : local.translation).cast<float>();
    return {value.begin(), value.end()};
}

class ClipCompressor {
public:
    ClipCompressor(const Model& model, double size_m, double limit_m, bool compact)
        : model_(model),
          rest_(rest_pose(model)),
          influence_(influence_of(model, size_m)),
          levers_(find_levers(model, influence_, size_m)),
          noise_m_(noise_share * size_m),
          limit_m_(margin * limit_m),
          compact_(compact) {
        for (const Clip& clip : model.clips) {
            for (const Track& track : clip.tracks) {
                if (track.channel != Channel::pointer && !holds_rest(track)) moved_.emplace(track.node, track.channel);
            }
        }
    }

    /// Errors along a chain rarely add up in full, so each track is first given a generous share of the limit.
    [[nodiscard]] Clip compress(const Clip& clip) const {
        const std::vector<double> times_s = probe_times_s({&clip});
        for (const double share : {0.5, 0.25, 0.1, 0.03, 0.005}) {
            Clip result = thin(clip, share * limit_m_);
            if (stays_close(clip, result, times_s)) return result;
        }
        return clip;
    }

private:
    [[nodiscard]] double lever(const Track& track) const {
        return levers_[track.node].at(static_cast<std::size_t>(track.channel));
    }

    [[nodiscard]] bool holds_rest(const Track& track) const {
        const double away = difference(track.channel, track.value(0), rest_value(rest_, track));
        return away * lever(track) <= noise_m_ && amplitude(track) * lever(track) <= noise_m_;
    }

    [[nodiscard]] Clip thin(const Clip& clip, double budget_m) const {
        const float first_s = start_s(clip);
        const float last_s = duration_s(clip);
        Clip result{clip.name, {}, clip.carried};
        for (const Track& track : clip.tracks) {
            if (track.channel == Channel::pointer) {
                result.tracks.push_back(track);
                continue;
            }
            const bool has_extras = !track.extras.empty() || !track.sampler_extras.empty();
            if (!moved_.contains({track.node, track.channel}) && !has_extras) continue;
            const double swing = amplitude(track);
            if (swing * lever(track) > noise_m_) {
                result.tracks.push_back(
                    thinned(track, std::min(budget_m / lever(track), amplitude_share * swing), compact_));
                continue;
            }
            result.tracks.push_back(held(track, first_s));
            // Equal values share one accessor.
            if (holds_rest(track)) result.tracks.back().keys.values = rest_value(rest_, track);
        }
        if (result.tracks.empty()) result.tracks.push_back(held(clip.tracks.front(), first_s));
        if (duration_s(result) < last_s) prolong(clip, last_s, result);
        return result;
    }

    /// The clip's last key was on a track that holds still, so that track gets its key back.
    static void prolong(const Clip& clip, float last_s, Clip& result) {
        const Track& longest =
            *std::ranges::find(clip.tracks, last_s, [](const Track& track) { return track.times_s.back(); });
        std::erase_if(result.tracks, [&](const Track& track) {
            return track.node == longest.node && track.channel == longest.channel;
        });
        Track& track = result.tracks.emplace_back(held(longest, start_s(clip)));
        track.times_s.push_back(last_s);
        track.keys = gathered(track.keys, std::array{0U, 0U});
    }

    [[nodiscard]] bool stays_close(const Clip& clip, Clip result, const std::vector<double>& times_s) const {
        for (Track& track : result.tracks) track = as_decoded(std::move(track));
        Pose exact = rest_;
        Pose close = rest_;
        return std::ranges::all_of(times_s, [&](double time_s) {
            play(clip, time_s, exact);
            play(result, time_s, close);
            return drift_bound_m(influence_, resolve(model_, exact), resolve(model_, close)) <= limit_m_;
        });
    }

    const Model& model_;
    Pose rest_;
    NodeInfluence influence_;
    Levers levers_;
    double noise_m_;
    double limit_m_;
    bool compact_;
    std::set<std::pair<int, Channel>> moved_;
};

}  // namespace

std::vector<Clip> compress_clips(const Model& model, double size_m, double limit_m, bool compact) {
    if (model.clips.empty()) return {};
    const ClipCompressor compressor(model, size_m, limit_m, compact);
    std::vector<Clip> clips(model.clips.size());
    parallel_for(clips.size(), [&](std::size_t clip) { clips[clip] = compressor.compress(model.clips[clip]); });
    return clips;
}

}  // namespace shipshape
