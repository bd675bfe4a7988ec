#include "base/algebra.h"

#include <Eigen/Eigenvalues>

namespace shipshape {

double angle_deg(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b)) / radians(1);
}

// It is twice the turn to half way between them.
Quat turn_about(const Vec3& axis, double angle_deg) {
    return angle_deg == 0 ? Quat::Identity() : Quat(Eigen::AngleAxisd(radians(angle_deg), axis));
}

Quat shortest_turn(const Vec3& from, const Vec3& to) {
    const Vec3 between = (from + to).norm() < 1e-9 ? from.unitOrthogonal() : (from + to).normalized();
    const Vec3 about = from.cross(between);
    return Quat(from.dot(between), about.x(), about.y(), about.z()).normalized();
}

Mat3 normal_matrix(const Mat3& linear) {
    Mat3 cofactors;
    for (int i = 0; i < 3; ++i) cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
    return linear.determinant() < 0 ? Mat3(-cofactors) : cofactors;
}

double largest_stretch(const Mat3& linear) {
    Eigen::SelfAdjointEigenSolver<Mat3> solver;
    solver.computeDirect(linear.transpose() * linear, Eigen::EigenvaluesOnly);
    return std::sqrt(std::max(solver.eigenvalues()[2], 0.0));
}

}  // namespace shipshape
