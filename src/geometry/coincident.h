#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/algebra.h"

namespace shipshape {

/// Points of two meshes this close, as a share of the model's size, are one point that floats have rounded two ways.
constexpr double coincident_share = 2e-6;

/// Pairs of points that are within `reach` of each other and in different groups. A point is second in at most one
/// pair, which comes before any in which it is first.
std::vector<std::pair<std::uint32_t, std::uint32_t>> find_coincident(std::span<const Vec3> points,
                                                                     std::span<const std::uint32_t> groups,
                                                                     double reach);

}  // namespace shipshape
