#include "anim/tracks.h"

#include <algorithm>
#include <cmath>

#include <meshoptimizer.h>

#include "model/grid.h"

namespace shipshape {
namespace {

/// The share of the tolerance that rounding may take; dropping keys takes the rest.
constexpr double rounding_share = 0.35;

double angle_between(const Quat& a, const Quat& b) {
    const Eigen::Vector4d x = a.coeffs().normalized();
    const Eigen::Vector4d y = b.coeffs().normalized();
    return 2 * std::min((x - y).norm(), (x + y).norm());
}

/// Whether the keys between `first` and `last` can go.
bool can_bridge(const Track& track, std::size_t first, std::size_t last, double tolerance) {
    const std::span<const float> from = track.value(first);
    const std::span<const float> to = track.value(last);
    const bool is_rotation = track.channel == Channel::rotation;
    // Engines take the short way round, so a bridge must stay well under half a turn.
    if (is_rotation && std::abs(to_quat(from).dot(to_quat(to))) < 0.5) return false;
    const double span_s = static_cast<double>(track.times_s[last]) - track.times_s[first];
    for (std::size_t key = first + 1; key < last; ++key) {
        const double t = (static_cast<double>(track.times_s[key]) - track.times_s[first]) / span_s;
        const std::span<const float> value = track.value(key);
        if (is_rotation && angle_between(to_quat(from).slerp(t, to_quat(to)), to_quat(value)) > tolerance) return false;
        for (std::size_t i = 0; i < value.size() && !is_rotation; ++i) {
            if (std::abs(from[i] + (t * (to[i] - from[i])) - value[i]) > tolerance) return false;
        }
    }
    return true;
}

/// Each bridge is found by doubling and then halving, so a long straight run costs no more than n log n.
std::vector<std::uint32_t> linear_keys(const Track& track, double tolerance) {
    const std::size_t count = track.times_s.size();
    std::vector<std::uint32_t> kept{0};
    while (kept.back() + 1 < count) {
        const std::size_t first = kept.back();
        std::size_t last = first + 1;
        std::size_t stride = 1;
        const auto extend = [&] {
            const bool fits = last + stride < count && can_bridge(track, first, last + stride, tolerance);
            if (fits) last += stride;
            return fits;
        };
        while (extend()) stride *= 2;
        while ((stride /= 2) > 0) extend();
        kept.push_back(static_cast<std::uint32_t>(last));
    }
    return kept;
}

std::vector<std::uint32_t> step_keys(const Track& track) {
    std::vector<std::uint32_t> kept{0};
    for (std::uint32_t key = 1; key < track.times_s.size(); ++key) {
        if (key + 1 == track.times_s.size() || !std::ranges::equal(track.value(key), track.value(kept.back())))
            kept.push_back(key);
    }
    return kept;
}

/// Tracks of a clip usually share their times. One that drops keys needs its own, and an accessor's JSON for them.
bool is_worth_dropping(const Track& track, std::size_t kept, bool compact) {
    constexpr std::size_t accessor_bytes = 110;
    const std::size_t key_bytes = track.keys.width * (compact ? 1 : 4);
    return kept <= 2 || (track.times_s.size() - kept) * key_bytes > accessor_bytes + (3 * kept);
}

/// Rounding loses a quaternion's sign, which at exactly half a turn is all that says which way to go.
bool has_half_turn(const Track& track) {
    for (std::size_t key = 1; key < track.times_s.size(); ++key) {
        if (std::abs(to_quat(track.value(key - 1)).dot(to_quat(track.value(key)))) < 0.05) return true;
    }
    return false;
}

void round_keys(Track& track, double tolerance) {
    if (track.channel != Channel::rotation) {
        snap_to_grid(track.keys, grid_exponent(tolerance));
        return;
    }
    // With n bits for each of three components, the angle is off by about 3 / 2^n radians.
    const int bits = std::max(-grid_exponent(tolerance / 3), 10);
    if (bits > 16 || has_half_turn(track)) return;
    track.keys.storage = Storage::quaternion;
    track.keys.precision = bits;
}

}  // namespace

double difference(Channel channel, std::span<const float> a, std::span<const float> b) {
    if (channel == Channel::rotation) return angle_between(to_quat(a), to_quat(b));
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(static_cast<double>(a[i]) - b[i]));
    return largest;
}

double amplitude(const Track& track) {
    double largest = 0;
    for (std::size_t key = 0; key < track.times_s.size(); ++key) {
        largest = std::max(largest, difference(track.channel, track.value(0), track.value(key)));
        if (track.interpolation != Interpolation::cubic || key == 0) continue;
        const double span_s = track.times_s[key] - track.times_s[key - 1];
        for (const std::size_t tangent : {(3 * key) - 1, 3 * key}) {
            for (const float slope : track.keys.at(tangent)) largest = std::max(largest, std::abs(slope) * span_s);
        }
        // A spline does not take the short way, so a flip of sign is a whole turn.
        largest = std::max(largest, difference(Channel::pointer, track.value(0), track.value(key)));
    }
    return largest;
}

Track held(const Track& track, float time_s) {
    const std::span<const float> value = track.value(0);
    return {track.node,    track.channel, Interpolation::linear, {time_s}, {value.size(), {value.begin(), value.end()}},
            track.pointer, track.extras,  track.sampler_extras};
}

Track thinned(const Track& track, double tolerance, bool compact) {
    Track result = track;
    if (track.interpolation == Interpolation::cubic) return result;
    const std::vector<std::uint32_t> kept = track.interpolation == Interpolation::step
                                                ? step_keys(track)
                                                : linear_keys(track, tolerance * (compact ? 1 - rounding_share : 1));
    if (is_worth_dropping(track, kept.size(), compact)) {
        result.times_s = gathered({1, track.times_s}, kept).values;
        result.keys = gathered(track.keys, kept);
    }
    if (compact) round_keys(result, tolerance * rounding_share);
    return result;
}

Track as_decoded(Track track) {
    if (track.keys.storage != Storage::quaternion) return track;
    std::vector<std::int16_t> stored(track.keys.values.size());
    meshopt_encodeFilterQuat(stored.data(), track.keys.count(), 8, track.keys.precision, track.keys.values.data());
    meshopt_decodeFilterQuat(stored.data(), track.keys.count(), 8);
    std::ranges::transform(stored, track.keys.values.begin(),
                           [](std::int16_t value) { return static_cast<float>(value) / 32767; });
    return track;
}

}  // namespace shipshape
