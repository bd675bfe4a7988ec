#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/mesh.h"

namespace shipshape {

enum class Channel : std::uint8_t {
    translation,
    rotation,
    scale,
    weights,
    pointer,  ///< Any other property, through KHR_animation_pointer.
};

enum class Interpolation : std::uint8_t { linear, step, cubic };

struct Track {
    int node = -1;  ///< None for a pointer.
    Channel channel = Channel::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times_s;  ///< Rising, and never empty.
    Stream keys;                 ///< One tuple a key; when cubic, three: tangent in, value, tangent out.
    std::string pointer;
    std::string extras;  ///< Of the glTF channel.
    std::string sampler_extras;

    [[nodiscard]] std::span<const float> value(std::size_t key) const {
        return keys.at(interpolation == Interpolation::cubic ? (3 * key) + 1 : key);
    }
};

struct Clip {
    std::string name;
    std::vector<Track> tracks;
    Carried carried;
};

/// The times of a clip's first and last keys. Engines play from 0, so the last is its duration.
float start_s(const Clip& clip);
float duration_s(const Clip& clip);

/// Writes the track's value at a time into `out`, which is as wide as a key. It holds still beyond either end.
void sample(const Track& track, double time_s, std::span<double> out);

/// A rotation key, which glTF orders x, y, z, w.
template <class T>
Quat to_quat(std::span<T> xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

/// Every key time of `clips`, with the gaps divided evenly: in two, and more finely where a curve or a wide turn
/// can stray between keys.
std::vector<double> probe_times_s(std::initializer_list<const Clip*> clips);

}  // namespace shipshape
