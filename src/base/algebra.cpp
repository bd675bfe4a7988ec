#include "base/algebra.h"

#include <Eigen/Eigenvalues>

namespace shipshape {

double angle_deg(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b)) / radians(1);
}

double largest_stretch(const Mat3& linear) {
    Eigen::SelfAdjointEigenSolver<Mat3> solver;
    solver.computeDirect(linear.transpose() * linear, Eigen::EigenvaluesOnly);
    return std::sqrt(std::max(solver.eigenvalues()[2], 0.0));
}

}  // namespace shipshape
