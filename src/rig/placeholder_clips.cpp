#include "rig/placeholder_clips.h"

#include <algorithm>

#include "rig/posture.h"

namespace shipshape {
namespace {

constexpr double keys_per_second = 30;

/// Of a phase from 0 to 1.
double wave(double phase) {
    return std::cos(2 * std::numbers::pi * phase);
}

double smoothstep(double t) {
    return t * t * (3 - (2 * t));
}

/// Eases from one key, a phase and a value, to the next.
double eased(double phase, std::initializer_list<std::array<double, 2>> keys) {
    const auto* next = std::ranges::find_if(keys, [&](const auto& key) { return key[0] >= phase; });
    if (next == keys.begin()) return (*next)[1];
    const auto& [from, start] = *(next - 1);
    return next == keys.end() ? start : std::lerp(start, (*next)[1], smoothstep((phase - from) / ((*next)[0] - from)));
}

/// Lengths are in legs.
struct GaitStyle {
    double period_s;  ///< For a person's legs. Shorter ones swing faster.
    double duty;      ///< The share of the time that a foot is on the ground,
    double reach;     ///< in which it goes from this far ahead to as far behind.
    double lift;
    double crouch;
    double bob;  ///< Positive when the body is highest over a planted foot, as in a walk.
    double lean_deg;
    double swing_deg;
    double elbow_deg;
};

constexpr GaitStyle walking{1.1, 0.6, 0.33, 0.1, 0.035, 0.022, 3, 22, 18};
constexpr GaitStyle running{0.72, 0.34, 0.36, 0.36, 0.07, -0.035, 12, 40, 80};

Posture::Foot stepping_foot(const GaitStyle& style, double phase) {
    phase -= std::floor(phase);
    const double pitch_deg =
        eased(phase, {{0, -12}, {0.2 * style.duty, 0}, {0.6 * style.duty, 0}, {style.duty + 0.06, 38}, {0.95, -12}});
    if (phase < style.duty) return {style.reach * (1 - (2 * phase / style.duty)), 0, pitch_deg};
    // It leaves the ground and lands at about the ground's own speed.
    const double t = (phase - style.duty) / (1 - style.duty);
    const double overshoot = 1.4 * (1 - style.duty) / style.duty * t * (1 - t) * (1 - (2 * t));
    return {style.reach * ((2 * smoothstep(t)) - 1 - overshoot),
            style.lift * 6.75 * t * (1 - t) * (1 - t) * std::min(1.0, 6 * t), pitch_deg};
}

Posture gait_posture(const GaitStyle& style, double phase) {
    const double stride = wave(phase);
    const double over_left = wave(phase - (style.duty / 2));
    return {
        .shift = {0.02 * over_left, (style.bob * wave(2 * phase - style.duty)) - style.crouch, style.lean_deg / 200},
        .hips_deg = {style.lean_deg / 2, -6 * stride, 2 * over_left},
        .chest_deg = {style.lean_deg, 7 * stride, 0},
        .head_deg = {style.lean_deg / 3, 0, 0},
        .arms = {{{-style.swing_deg * stride - (style.elbow_deg / 6), 2, style.elbow_deg - (10 * stride)},
                  {style.swing_deg * stride - (style.elbow_deg / 6), 2, style.elbow_deg + (10 * stride)}}},
        .feet = {stepping_foot(style, phase), stepping_foot(style, phase + 0.5)}};
}

Posture idle_posture(double phase) {
    const double breath = (1 - wave(phase)) / 2;
    const double sway = wave(phase + 0.25);
    const Posture::Arm arm{-2 * breath, 2 * breath, 12 + (4 * breath)};
    return {.shift = {0.012 * sway, -0.008 - (0.008 * breath), 0},
            .chest_deg = {2 * breath, 0, 0.8 * sway},
            .head_deg = {breath, 5 * sway, 0},
            .arms = {arm, arm}};
}

/// A blow from above with the right hand, which lands halfway.
Posture attack_posture(double phase) {
    const auto through = [&](double rest, double raised, double struck) {
        return eased(phase, {{0, rest}, {0.34, raised}, {0.5, struck}, {0.62, struck}, {1, rest}});
    };
    const double step = eased(phase, {{0.25, 0}, {0.37, 0.08}, {0.48, 0}, {0.68, 0}, {0.82, 0.05}, {0.95, 0}});
    return {.shift = {0, through(-0.008, -0.03, -0.1), through(0, -0.05, 0.16)},
            .hips_deg = {through(0, 0, 6), through(0, -12, 8), 0},
            .chest_deg = {through(0, -8, 18), through(0, -30, 24), 0},
            .head_deg = {through(0, -2, 8), 0, 0},
            .arms = {{{through(0, 30, -25), through(0, 8, 10), through(12, 50, 45)},
                      {through(0, 125, 62), through(0, 22, -6), through(12, 80, 10)}}},
            .feet = {{{eased(phase, {{0.25, 0}, {0.48, 0.36}, {0.68, 0.36}, {0.95, 0}}), step, 0},
                      {0, 0, through(0, 0, 14)}}}};
}

Posture death_posture(double phase) {
    const auto through = [&](double rest, double hit, double sagging, double lying) {
        return eased(phase, {{0, rest}, {0.14, hit}, {0.45, sagging}, {0.8, lying}});
    };
    const double falling = std::clamp((phase - 0.2) / 0.52, 0.0, 1.0);
    return {.shift = {0, through(-0.008, -0.03, -0.24, -0.025), through(0, -0.04, -0.08, 0)},
            .chest_deg = {through(0, -14, 16, 0), through(0, 8, 4, 0), 0},
            .head_deg = {through(0, -22, 22, -4), through(0, 0, 8, 32), 0},
            .arms = {{{through(0, 25, 45, -4), through(0, 20, 25, 35), through(12, 45, 35, 8)},
                      {through(0, 35, 30, -4), through(0, 25, 15, 15), through(12, 60, 40, 6)}}},
            .feet = {{{0, through(0, 0, 0, 0.05), through(0, 0, 0, 25)}, {0, 0, through(0, 0, 0, 15)}}},
            .fall_deg = (89 * falling * falling) - eased(phase, {{0.72, 0}, {0.8, 4}, {0.9, 0}})};
}

}  // namespace

std::vector<FigureClip> make_placeholder_clips(const RiggedFigure& figure) {
    const Poser poser(figure);
    const auto sampled = [&](const char* name, double duration_s, const auto& posture_at) {
        const double steps = std::ceil(keys_per_second * duration_s);
        FigureClip clip{name, steps / keys_per_second};
        for (int step = 0; step <= steps; ++step) clip.poses.push_back(poser.pose(posture_at(step / steps)));
        return clip;
    };
    const auto gait = [&](const char* name, const GaitStyle& style) {
        constexpr double person_leg = 0.47;
        const double period_s = style.period_s * std::sqrt(std::max(poser.leg_length() / person_leg, 0.45));
        FigureClip clip = sampled(name, period_s, [&](double phase) { return gait_posture(style, phase); });
        clip.speed = 2 * style.reach * poser.leg_length() / (style.duty * clip.duration_s);
        return clip;
    };
    return {sampled("Idle", 3, idle_posture), gait("Walk", walking), gait("Run", running),
            sampled("Attack", 1, attack_posture), sampled("Death", 1.5, death_posture)};
}

}  // namespace shipshape
