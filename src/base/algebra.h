#pragma once

#include <numbers>

#include <Eigen/Geometry>

namespace shipshape {

using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;
using Affine = Eigen::AffineCompact3d;
using Box = Eigen::AlignedBox3d;

constexpr double radians(double angle_deg) {
    return angle_deg * std::numbers::pi / 180;
}

/// 0 for an empty box.
inline double diagonal(const Box& box) {
    return box.isEmpty() ? 0 : box.diagonal().norm();
}

/// Between two directions of any length, from 0 to 180.
double angle_deg(const Vec3& a, const Vec3& b);

/// About a unit `axis`.
Quat turn_about(const Vec3& axis, double angle_deg);

/// The least turn that takes one unit vector to another.
Quat shortest_turn(const Vec3& from, const Vec3& to);

/// The inverse transpose but for its scale, which exists even for a flattened frame.
Mat3 normal_matrix(const Mat3& linear);

/// The most that `linear` lengthens any vector.
double largest_stretch(const Mat3& linear);

}  // namespace shipshape
