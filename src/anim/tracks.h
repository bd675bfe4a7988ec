#pragma once

#include "model/clip.h"

namespace shipshape {

// Differences between values of a track are in its own units: radians for a rotation, else the largest component.

double difference(Channel channel, std::span<const float> a, std::span<const float> b);

/// The furthest that a track goes from its first key.
double amplitude(const Track& track);

/// A track that holds its first value, with one key at `time_s`.
Track held(const Track& track, float time_s);

/// Drops the keys that their neighbours predict, and with `compact` rounds the rest, together within `tolerance`.
Track thinned(const Track& track, double tolerance, bool compact);

/// The track as a reader will decode it. Rotations are rounded only when they are written.
Track as_decoded(Track track);

}  // namespace shipshape
