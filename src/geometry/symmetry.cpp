#include "geometry/symmetry.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include <Eigen/Cholesky>

namespace shipshape {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// The fractional parts of multiples of an irrational number are spread more evenly than random numbers are.
double moments(std::size_t i, double irrational) {
    return std::fmod(0.5 + (static_cast<double>(i) * irrational), 1.0);
}

double rms_radius(std::span<const SurfaceSample> samples, const Symmetry& symmetry) {
    double sum = 0;
    for (const SurfaceSample& sample : samples)
        sum += (sample.point - symmetry.center).cross(symmetry.axis).squaredNorm();
    return std::sqrt(sum / static_cast<double>(samples.size()));
}

/// Which blade each sample is on. The samples' harmonic of the blades' order says where the blades point.
std::vector<int> blade_of_each(std::span<const SurfaceSample> samples, const Symmetry& symmetry) {
    const Vec3 u = symmetry.axis.unitOrthogonal();
    const Vec3 v = symmetry.axis.cross(u);
    std::vector<std::complex<double>> across;
    std::complex<double> harmonic;
    for (const SurfaceSample& sample : samples) {
        const Vec3 offset = sample.point - symmetry.center;
        const std::complex<double> place = across.emplace_back(offset.dot(u), offset.dot(v));
        harmonic += std::polar(std::norm(place), symmetry.folds * std::arg(place));
    }
    std::vector<int> blades;
    blades.reserve(across.size());
    for (const std::complex<double> place : across) {
        const auto nearest =
            static_cast<int>(std::lround(((symmetry.folds * std::arg(place)) - std::arg(harmonic)) / full_turn));
        blades.push_back((nearest + (2 * symmetry.folds)) % symmetry.folds);
    }
    return blades;
}

/// One sample after its turn.
struct Miss {
    double distance = 0;
    Eigen::Matrix<double, 5, 1> slope;  ///< By the axis's two shifts and two tilts, and by its blade's angle.
};

class Refiner {
public:
    Refiner(const Bvh& surface, std::span<const SurfaceSample> samples, const Symmetry& rough)
        : surface_(surface),
          samples_(samples),
          now_(rough),
          radius_(std::max(rms_radius(samples, rough), 1e-30)),
          blades_(blade_of_each(samples, rough)),
          angles_(Eigen::VectorXd::Constant(rough.folds, full_turn / rough.folds)),
          guesses_(samples.size()),
          misses_(samples.size()) {}

    Symmetry run(int steps, double hopeless) {
        measure();
        for (int step = 0; step < steps && now_.residual > 1e-7; ++step) {
            const double before = now_.residual;
            const double moved = improve();
            measure();
            // At this rate, the steps that are left would not bring it within reach.
            const double at_best = now_.residual - ((steps - step - 1) * std::max(before - now_.residual, 0.0));
            if (moved < 2e-6 || at_best > hopeless) break;
        }
        return now_;
    }

private:
    /// Lengths are in radii, so that shifts and angles weigh alike.
    void measure() {
        const Vec3 u = now_.axis.unitOrthogonal();
        const Vec3 v = now_.axis.cross(u);
        std::vector<Mat3> turns;
        for (const double angle : angles_) turns.push_back(Eigen::AngleAxisd(angle, now_.axis).toRotationMatrix());
        double sum = 0;
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            const Mat3& turn = turns[blades_[i]];
            const Vec3 before = (samples_[i].point - now_.center) / radius_;
            const Vec3 after = turn * before;
            const Vec3 point = now_.center + radius_ * after;
            guesses_[i] = surface_.nearest(point, guesses_[i]).triangle;
            const auto [a, b, c] = surface_.surface().corners(guesses_[i]);
            const Vec3 gap = (point - nearest_on_triangle(point, a, b, c)) / radius_;
            const Vec3 away =
                gap.norm() > 1e-9 ? gap.normalized() : surface_.surface().area_normal(guesses_[i]).normalized();
            const Vec3 by_shift = away - turn.transpose() * away;
            const Vec3 by_tilt = after.cross(away) - before.cross(turn.transpose() * away);
            misses_[i].distance = gap.norm();
            misses_[i].slope << by_shift.dot(u), by_shift.dot(v), by_tilt.dot(u), by_tilt.dot(v),
                now_.axis.cross(after).dot(away);
            sum += gap.norm();
        }
        now_.residual = sum / static_cast<double>(samples_.size());
    }

    /// Returns how far the axis moved.
    double improve() {
        std::vector<double> distances;
        distances.reserve(misses_.size());
        for (const Miss& miss : misses_) distances.push_back(miss.distance);
        const auto middle = distances.begin() + (std::ssize(distances) / 2);
        std::ranges::nth_element(distances, middle);
        // A wide scale at first lets the few faces that fix a direction pull, while most already agree.
        scale_ = std::max({2 * *middle, 0.6 * scale_, 1e-4});

        const Eigen::Index unknowns = 4 + angles_.size();
        Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(unknowns, unknowns);
        Eigen::VectorXd pull = Eigen::VectorXd::Zero(unknowns);
        double total = 0;
        for (std::size_t i = 0; i < misses_.size(); ++i) {
            const Miss& miss = misses_[i];
            const double spread = 1 + (miss.distance * miss.distance / (scale_ * scale_));
            const double weight = 1 / (spread * spread);
            const std::array<int, 5> place{0, 1, 2, 3, 4 + blades_[i]};
            for (int row = 0; row < 5; ++row) {
                pull[place[row]] -= weight * miss.slope[row] * miss.distance;
                for (int column = 0; column < 5; ++column)
                    normal(place[row], place[column]) += weight * miss.slope[row] * miss.slope[column];
            }
            total += weight;
        }
        // A round thing leaves its angles free, and a ball its axis too; damping holds them where they are.
        normal.diagonal().array() += 1e-4 * total;
        const Eigen::VectorXd step = normal.llt().solve(pull).cwiseMax(-0.1).cwiseMin(0.1);
        const Vec3 u = now_.axis.unitOrthogonal();
        const Vec3 v = now_.axis.cross(u);
        now_.center += radius_ * (step[0] * u + step[1] * v);
        now_.axis = (now_.axis + (step[2] * u + step[3] * v).cross(now_.axis)).normalized();
        const double even = full_turn / now_.folds;
        // The blades' turns add up to one whole turn, or seven blades could pass for eight.
        const Eigen::VectorXd change = step.tail(angles_.size()).array() - step.tail(angles_.size()).mean();
        angles_ = (angles_ + change).cwiseMax(even - most_unevenness).cwiseMin(even + most_unevenness);
        return step.head<4>().norm();
    }

    static constexpr double most_unevenness = radians(6);

    const Bvh& surface_;
    std::span<const SurfaceSample> samples_;
    Symmetry now_;
    double radius_;
    std::vector<int> blades_;
    Eigen::VectorXd angles_;
    std::vector<std::uint32_t> guesses_;
    std::vector<Miss> misses_;
    double scale_ = 0.1;
};

}  // namespace

std::vector<SurfaceSample> sample_by_area(const Surface& surface, std::size_t count) {
    std::vector<double> area_so_far(surface.triangles.size());
    double total = 0;
    for (std::size_t i = 0; i < area_so_far.size(); ++i) area_so_far[i] = total += surface.area_normal(i).norm();
    std::vector<SurfaceSample> samples;
    for (std::size_t i = 0; i < count && total > 0; ++i) {
        const auto found = std::ranges::lower_bound(area_so_far, total * moments(i, std::numbers::phi));
        const auto triangle = static_cast<std::uint32_t>(found - area_so_far.begin());
        const auto [a, b, c] = surface.corners(triangle);
        const double out = std::sqrt(moments(i, std::numbers::sqrt2));
        const double across = moments(i, std::numbers::sqrt3);
        samples.push_back({a + out * (b - a + across * (c - b)), surface.area_normal(triangle).normalized()});
    }
    return samples;
}

Symmetry refine_symmetry(const Bvh& surface, std::span<const SurfaceSample> samples, Symmetry rough, int steps,
                         double hopeless) {
    return Refiner(surface, samples, rough).run(steps, hopeless);
}

}  // namespace shipshape
