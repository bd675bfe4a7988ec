#include "sprite/state_frames.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "contract/blow.h"
#include "contract/gait.h"
#include "contract/hubs.h"
#include "formats/sidecar_vehicle.h"
#include "formats/sprite.h"

namespace shipshape {
namespace {

/// A prime, so that no usual number of blades or spokes seems to stand still.
constexpr int frames_per_turn = 11;

// As the three.js kit moves a unit that has no clip.
constexpr double turn_s = 0.55;
constexpr double blow_s = 0.7;

double smoothstep(double x, double low, double high) {
    const double share = std::clamp((x - low) / (high - low), 0.0, 1.0);
    return share * share * (3 - (2 * share));
}

/// A quick rise to 1, and a slower return.
double blow_at(double time_s) {
    return smoothstep(time_s, 0, 0.12) - smoothstep(time_s, 0.2, blow_s);
}

/// Degrees toward the front, or failing that upward. A thing that hangs from its axle is a ram, and swings less.
double swing_deg(const Model& model, const WorldPose& rest, const Part& part) {
    Box bounds;
    for (const Vec3& point : carried_surface(model, rest, part.node).points) bounds.extend(point);
    const Vec3 reach = bounds.isEmpty() ? Vec3::UnitY().eval() : (bounds.center() - part.origin_in_model).normalized();
    const double way = part.axis_in_model.cross(reach).dot(Vec3(0, 0.6, 1)) < 0 ? -1 : 1;
    if (!part.joint.range) return way * (reach.y() < -0.7 ? 25 : 60);
    const auto [low, high] = *part.joint.range;
    return -low == high ? way * high : -low > high ? low : high;
}

/// How far a part moves in one state: over the whole of it if it spins, and else at the top of a blow.
struct Mover {
    const Part* part;
    double amount_deg;
};

std::vector<Mover> movers_in(const std::string& state, const Model& model, const Unit& unit) {
    OrderedJson vehicle;
    if (state == "attack") add_vehicle_keys(model, vehicle);
    std::set<int> guns;
    for (const OrderedJson& mount : vehicle["mounts"])
        guns.insert({mount.value("traverse", -1), mount.value("elevate", -1)});
    const WorldPose rest = rest_world_pose(model);
    std::vector<Mover> movers;
    for (const Part& part : unit.parts) {
        const Joint& joint = part.joint;
        if (joint.rolls) {
            if (is_gait(state) && std::abs(part.axis_in_model.x()) > 0.5)
                movers.push_back({&part, std::copysign(360, part.axis_in_model.x())});
        } else if (joint.kind == JointKind::spin && state != "death") {
            movers.push_back({&part, 360});
        } else if (joint.kind == JointKind::hinge && state == "attack" && joint.states.empty() &&
                   !guns.contains(part.node)) {
            movers.push_back({&part, swing_deg(model, rest, part)});
        }
    }
    return movers;
}

const Clip* clip_for(const std::string& state, const Model& model, const Unit& unit) {
    const auto assignment = std::ranges::find(unit.clips, state, &ClipAssignment::state);
    return assignment == unit.clips.end() ? nullptr : &model.clips[assignment - unit.clips.begin()];
}

/// Whole ticks that add up to the duration, as evenly as they can.
std::vector<int> divide(double length_s, int frames) {
    const std::int64_t total = std::llround(std::clamp<double>(length_s * ticks_per_s, 1, sprite_reach));
    const std::int64_t count = std::min<std::int64_t>(frames, total);
    std::vector<int> ticks;
    ticks.reserve(count);
    for (std::int64_t i = 0; i < count; ++i)
        ticks.push_back(static_cast<int>(((i + 1) * total / count) - (i * total / count)));
    return ticks;
}

/// Whole turns, so that a loop closes. With too few frames for that, a part turns by whole blades.
double turns_in(double frames, const Model& model, const Unit& unit, const Part& part) {
    const std::optional<HubFit> fit =
        frames > 1 && frames < frames_per_turn ? fit_hub(model, part, unit.parts) : std::nullopt;
    if (!fit || fit->shaft.folds < 2) return std::max(std::round(frames / frames_per_turn), 1.0);
    // A step of half a blade or more would seem to go backward.
    const double blades =
        std::min(std::round(frames * fit->shaft.folds / frames_per_turn), std::floor((frames - 1) / 2));
    return std::max(blades, 1.0) / fit->shaft.folds;
}

std::optional<StateFrames> plan_take(const std::string& state, const Model& model, const Unit& unit,
                                     const SpriteLook& look) {
    if (state == "run" && clip_for(state, model, unit) == nullptr) return std::nullopt;
    std::vector<Mover> movers = movers_in(state, model, unit);
    const auto wheel = std::ranges::find_if(movers, [](const Mover& mover) { return mover.part->joint.rolls; });
    const bool swings =
        std::ranges::any_of(movers, [](const Mover& mover) { return mover.part->joint.kind == JointKind::hinge; });
    const Clip* own = clip_for(state, model, unit);
    if (own == nullptr && state != "idle" && wheel == movers.end() && !swings) return std::nullopt;
    const Clip* clip = own != nullptr ? own : clip_for("idle", model, unit);

    StateFrames take{state, state_repeats(state)};
    const double clip_s = clip == nullptr ? 0 : duration_s(*clip);
    const bool only_spins = clip_s == 0 && !swings && !movers.empty();
    const double spin_s = turn_s * std::min(look.frames, frames_per_turn) / frames_per_turn;
    const double length_s = swings && (own == nullptr || clip_s == 0) ? blow_s : only_spins ? spin_s : clip_s;
    const double wanted =
        only_spins ? frames_per_turn : std::max(std::round(length_s * look.fps), take.loops ? 1.0 : 2.0);
    take.ticks = divide(length_s, static_cast<int>(std::min<double>(wanted, look.frames)));

    const auto count = static_cast<double>(take.ticks.size());
    for (Mover& mover : movers) {
        if (mover.part->joint.kind != JointKind::hinge) mover.amount_deg *= turns_in(count, model, unit, *mover.part);
    }
    std::vector<double> blows;
    double start_s = 0;
    for (std::size_t frame = 0; frame < take.ticks.size(); ++frame) {
        const double time_s = !take.loops && frame + 1 == take.ticks.size() ? length_s : start_s;
        Pose pose = rest_pose(model);
        if (clip != nullptr) play(*clip, time_s, pose);
        blows.push_back(blow_at(time_s));
        for (const auto& [part, amount_deg] : movers) {
            const double share =
                part->joint.kind == JointKind::hinge ? blows.back() : static_cast<double>(frame) / count;
            move_joint(part->joint, share * amount_deg, pose.local[part->node]);
        }
        take.world_poses.push_back(resolve(model, pose));
        start_s += static_cast<double>(take.ticks[frame]) / ticks_per_s;
    }

    if (state == "attack") {
        const std::size_t frame = own == nullptr ? std::ranges::max_element(blows) - blows.begin()
                                                 : pose_of_blow(take.world_poses, unit.sockets);
        take.hit_tick = std::reduce(take.ticks.begin(), take.ticks.begin() + frame);
    }
    if (is_gait(state) && own != nullptr) take.speed_m_s = ground_speed(model, *own);
    if (wheel != movers.end() && !take.speed_m_s)
        take.speed_m_s = radians(std::abs(wheel->amount_deg)) * wheel->part->radius_m / start_s;
    return take;
}

}  // namespace

bool state_repeats(std::string_view state) {
    return state == "idle" || is_gait(state) || state == "gather";
}

std::vector<StateFrames> plan_states(const Model& model, const Unit& unit, const Conventions& conventions,
                                     const SpriteLook& look) {
    std::vector<StateFrames> states{*plan_take("idle", model, unit, look)};
    for (const StateRule& rule : conventions.states) {
        if (rule.state == "idle") continue;
        if (std::optional<StateFrames> take = plan_take(rule.state, model, unit, look))
            states.push_back(std::move(*take));
    }
    return states;
}

}  // namespace shipshape
