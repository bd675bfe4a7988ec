#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "import/fbx_scene.h"

namespace shipshape {
namespace {

/// The part of a file's timeline that a take plays.
struct TakeRange {
    double begin_s;
    double end_s;
};

std::array<double, 3> numbers_of(ufbx_vec3 value) {
    return {value.x, value.y, value.z};
}

std::array<double, 4> numbers_of(ufbx_quat value) {
    return {value.x, value.y, value.z, value.w};
}

void add_key(Track& track, double time_s, const auto& values) {
    track.times_s.push_back(static_cast<float>(time_s));
    track.keys.width = values.size();
    for (const double value : values) track.keys.values.push_back(static_cast<float>(value));
}

/// A jump comes as two keys at one time. A track that has nothing but jumps is stepped.
void find_steps(Track& track) {
    Track stepped{track.node, track.channel, Interpolation::step};
    bool has_jump = false;
    for (std::size_t key = 0; key < track.times_s.size(); ++key) {
        const bool is_last = key + 1 == track.times_s.size();
        if (!is_last && track.times_s[key + 1] == track.times_s[key]) {
            has_jump = true;
            continue;
        }
        if (!is_last && !std::ranges::equal(track.value(key), track.value(key + 1))) return;
        add_key(stepped, track.times_s[key], track.value(key));
    }
    if (has_jump) track = std::move(stepped);
}

Track read_track(int node, Channel channel, const auto& keys, const auto& value_at, TakeRange range) {
    Track track{node, channel};
    add_key(track, 0, numbers_of(value_at(keys, range.begin_s)));
    for (const auto& key : keys) {
        if (key.time > range.begin_s && key.time <= range.end_s)
            add_key(track, key.time - range.begin_s, numbers_of(key.value));
    }
    if (track.times_s.back() < static_cast<float>(range.end_s - range.begin_s))
        add_key(track, range.end_s - range.begin_s, numbers_of(value_at(keys, range.end_s)));
    find_steps(track);
    return track;
}

/// One track holds all of a mesh's weights, so it has a key wherever any of them has.
void add_morph_track(int node, const std::vector<FbxScene::Target>& targets,
                     const std::map<std::uint32_t, ufbx_baked_vec3_list>& curves, TakeRange range, Clip& clip) {
    constexpr double percent = 100;
    constexpr int in_between_steps = 8;
    std::set<double> times_s;
    for (const auto& [channel, keyframe] : targets) {
        const auto curve = curves.find(channel->element_id);
        if (curve == curves.end()) continue;
        times_s.insert({range.begin_s, range.end_s});
        double before_s = range.begin_s;
        for (const ufbx_baked_vec3& key : curve->second) {
            const double time_s = std::clamp(key.time, range.begin_s, range.end_s);
            if (time_s == before_s) times_s.insert(std::max(time_s - 1e-4, range.begin_s));
            for (int step = 1; keyframe > 0 && step < in_between_steps; ++step)
                times_s.insert(std::lerp(before_s, time_s, static_cast<double>(step) / in_between_steps));
            times_s.insert(before_s = time_s);
        }
    }
    if (times_s.empty()) return;
    Track& track = clip.tracks.emplace_back(node, Channel::weights);
    for (const double time_s : times_s) {
        std::vector<double> weights;
        for (const FbxScene::Target& target : targets) {
            const auto curve = curves.find(target.channel->element_id);
            weights.push_back(target_weight(target, curve == curves.end()
                                                        ? target.channel->weight
                                                        : ufbx_evaluate_baked_vec3(curve->second, time_s).x / percent));
        }
        add_key(track, time_s - range.begin_s, weights);
    }
}

ufbx_bake_opts bake_options(const ufbx_scene& scene) {
    constexpr double least_rate = 96;
    ufbx_bake_opts options{};
    options.temp_allocator.memory_limit = options.result_allocator.memory_limit = limits::free_expansion;
    // A multiple of the file's own rate, so that a curve is exact at each of its frames.
    const double frames_per_s = std::clamp(scene.settings.frames_per_second, 1.0, 240.0);
    options.resample_rate = frames_per_s * std::ceil(least_rate / frames_per_s);
    options.max_keyframe_segments = 4096;
    options.step_handling = UFBX_BAKE_STEP_HANDLING_IDENTICAL_TIME;
    options.key_reduction_enabled = true;
    return options;
}

Clip read_clip(const ufbx_anim_stack& stack, FbxScene& fbx) {
    const ufbx_bake_opts options = bake_options(fbx.scene);
    ufbx_error error{};
    const std::unique_ptr<ufbx_baked_anim, decltype(&ufbx_free_baked_anim)> baked(
        ufbx_bake_anim(&fbx.scene, stack.anim, &options, &error), ufbx_free_baked_anim);
    if (!baked) refuse_fbx(error, "FBX's take " + to_text(stack.name));
    // A timeline may be longer than its keys, and one curve may run through several takes.
    TakeRange range{std::max(baked->key_time_min, stack.time_begin), std::min(baked->key_time_max, stack.time_end)};
    if (!(range.end_s > range.begin_s)) range = {baked->key_time_min, baked->key_time_max};
    Clip clip{to_text(stack.name)};
    if (!(range.end_s >= range.begin_s)) return clip;
    for (const ufbx_baked_node& node : baked->nodes) {
        const auto index = static_cast<int>(node.typed_id);
        clip.tracks.push_back(
            read_track(index, Channel::translation, node.translation_keys, ufbx_evaluate_baked_vec3, range));
        clip.tracks.push_back(
            read_track(index, Channel::rotation, node.rotation_keys, ufbx_evaluate_baked_quat, range));
        clip.tracks.push_back(read_track(index, Channel::scale, node.scale_keys, ufbx_evaluate_baked_vec3, range));
    }
    std::map<std::uint32_t, ufbx_baked_vec3_list> curves;
    std::set<std::string> lost;
    for (const ufbx_baked_element& element : baked->elements) {
        for (const ufbx_baked_prop& property : element.props) {
            if (to_text(property.name) == "DeformPercent") {
                curves[element.element_id] = property.keys;
            } else if (!property.constant_value) {
                lost.insert(to_text(property.name));
            }
        }
    }
    for (const auto& [node, targets] : fbx.targets) add_morph_track(node, targets, curves, range, clip);
    if (!lost.empty()) {
        fbx.warnings.push_back(
            {"", "tracks-dropped",
             clip.name + " also animates " + some_of(std::vector(lost.begin(), lost.end())) + ", which is left out",
             "none is needed, unless the game should show that; then drive it from the game"});
    }
    return clip;
}

}  // namespace

void read_fbx_clips(FbxScene& fbx) {
    for (const ufbx_anim_stack* stack : fbx.scene.anim_stacks) {
        if (Clip clip = read_clip(*stack, fbx); !clip.tracks.empty()) fbx.model.clips.push_back(std::move(clip));
    }
}

}  // namespace shipshape
