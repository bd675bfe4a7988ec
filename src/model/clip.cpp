#include "model/clip.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shipshape {
namespace {

void store(const Quat& rotation, std::span<double> out) {
    std::copy_n(rotation.coeffs().data(), 4, out.begin());
}

/// The cubic Hermite spline of the glTF specification, appendix C.
void sample_cubic(const Track& track, std::size_t key, double t, std::span<double> out) {
    const double span_s = static_cast<double>(track.times_s[key + 1]) - track.times_s[key];
    const double rise = t * t * (3 - (2 * t));
    const double leave = t * (1 - t) * (1 - t) * span_s;
    const double arrive = t * t * (t - 1) * span_s;
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = ((1 - rise) * track.value(key)[i]) + (rise * track.value(key + 1)[i]) +
                 (leave * track.keys.at((3 * key) + 2)[i]) + (arrive * track.keys.at((3 * key) + 3)[i]);
    }
}

/// Whether the motion between `key` and the next is far from a straight line.
bool curves(const Track& track, std::size_t key) {
    if (track.interpolation == Interpolation::cubic) return true;
    if (track.interpolation == Interpolation::step || track.channel != Channel::rotation) return false;
    return std::abs(to_quat(track.value(key)).dot(to_quat(track.value(key + 1)))) < std::cos(radians(30) / 2);
}

}  // namespace

float start_s(const Clip& clip) {
    float first = clip.tracks.empty() ? 0 : std::numeric_limits<float>::max();
    for (const Track& track : clip.tracks) first = std::min(first, track.times_s.front());
    return first;
}

float duration_s(const Clip& clip) {
    float last = 0;
    for (const Track& track : clip.tracks) last = std::max(last, track.times_s.back());
    return last;
}

void sample(const Track& track, double time_s, std::span<double> out) {
    const std::vector<float>& times = track.times_s;
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time_s) - times.begin());
    const std::size_t key = next == 0 ? 0 : next - 1;
    if (next == 0 || next == times.size() || track.interpolation == Interpolation::step || times[key] == time_s) {
        std::ranges::copy(track.value(key), out.begin());
        return;
    }
    const double t = (time_s - times[key]) / (static_cast<double>(times[next]) - times[key]);
    if (track.interpolation == Interpolation::cubic) {
        sample_cubic(track, key, t, out);
    } else if (track.channel == Channel::rotation) {
        store(to_quat(track.value(key)).slerp(t, to_quat(track.value(next))), out);
    } else {
        for (std::size_t i = 0; i < out.size(); ++i) {
            out[i] = track.value(key)[i] + (t * (static_cast<double>(track.value(next)[i]) - track.value(key)[i]));
        }
    }
}

std::vector<double> probe_times_s(std::initializer_list<const Clip*> clips) {
    const auto sort_unique = [](std::vector<double>& times) {
        std::ranges::sort(times);
        times.erase(std::ranges::unique(times).begin(), times.end());
    };
    constexpr int steps_on_a_curve = 8;
    std::vector<double> times;
    for (const Clip* clip : clips) {
        const std::vector<float>* previous = nullptr;
        for (const Track& track : clip->tracks) {
            if (previous == nullptr || *previous != track.times_s) {
                times.insert(times.end(), track.times_s.begin(), track.times_s.end());
            }
            previous = &track.times_s;
            for (std::size_t key = 0; key + 1 < track.times_s.size(); ++key) {
                if (!curves(track, key)) continue;
                for (int step = 1; step < steps_on_a_curve; ++step) {
                    times.push_back(std::lerp(double{track.times_s[key]}, double{track.times_s[key + 1]},
                                              static_cast<double>(step) / steps_on_a_curve));
                }
            }
        }
    }
    sort_unique(times);
    for (std::size_t i = times.size(); i-- > 1;) times.push_back((times[i - 1] + times[i]) / 2);
    sort_unique(times);
    return times;
}

}  // namespace shipshape
