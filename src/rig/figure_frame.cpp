#include "rig/figure_frame.h"

#include <algorithm>

#include "base/error.h"
#include "geometry/symmetry.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// As a share of the height: a point further than this from the mirrored surface has no mirror image.
constexpr double mirror_reach = 0.03;

constexpr int yaw_step_deg = 5;
constexpr double most_width_in_heights = 8;

struct MirrorPlane {
    double yaw_deg = 0;
    double offset = 0;
    double asymmetry = 1;

    [[nodiscard]] Vec3 normal() const { return {std::cos(radians(yaw_deg)), 0, -std::sin(radians(yaw_deg))}; }
};

/// Of a surface that is 1 tall and stands up.
class MirrorSearch {
public:
    explicit MirrorSearch(const Surface& surface) : tree_(surface), samples_(sample_by_area(surface, 1200)) {
        if (samples_.empty()) fail("it has no surface to rig", "use a model that has triangles");
    }

    [[nodiscard]] MirrorPlane best() const {
        std::vector<MirrorPlane> planes(180 / yaw_step_deg);
        parallel_for(planes.size(), [&](std::size_t i) { planes[i] = best_at(static_cast<double>(i * yaw_step_deg)); });
        const MirrorPlane first = refined(std::ranges::min(planes, {}, &MirrorPlane::asymmetry));
        // A figure may be nearly the same from behind, and what it holds spoils only the true plane. Arms make it wide.
        std::erase_if(planes,
                      [&](const MirrorPlane& plane) { return std::abs(plane.normal().dot(first.normal())) > 0.3; });
        const MirrorPlane second = refined(std::ranges::min(planes, {}, &MirrorPlane::asymmetry));
        return second.asymmetry < first.asymmetry + 0.15 && width(second) > width(first) ? second : first;
    }

private:
    [[nodiscard]] double quantile(const Vec3& direction, double share) const {
        std::vector<double> places;
        places.reserve(samples_.size());
        for (const SurfaceSample& sample : samples_) places.push_back(direction.dot(sample.point));
        std::ranges::sort(places);
        return places[static_cast<std::size_t>(share * static_cast<double>(places.size()))];
    }

    /// That of its shorter side, which a weapon does not lengthen.
    [[nodiscard]] double width(const MirrorPlane& plane) const {
        return std::min(quantile(plane.normal(), 0.98) - plane.offset, plane.offset - quantile(plane.normal(), 0.02));
    }

    [[nodiscard]] MirrorPlane scored(MirrorPlane plane, std::size_t sample_count) const {
        const Vec3 normal = plane.normal();
        const std::size_t count = std::min(sample_count, samples_.size());
        double sum = 0;
        for (const SurfaceSample& sample : std::span(samples_).first(count)) {
            const Vec3 image = sample.point - 2 * (normal.dot(sample.point) - plane.offset) * normal;
            const auto hit = tree_.nearest(image, mirror_reach, [](std::uint32_t /*triangle*/) { return true; });
            sum += hit ? hit->distance / mirror_reach : 1;
        }
        plane.asymmetry = sum / static_cast<double>(count);
        return plane;
    }

    [[nodiscard]] MirrorPlane best_at(double yaw_deg) const {
        MirrorPlane best{yaw_deg};
        const double middle = quantile(best.normal(), 0.5);
        for (const double shift : {0.0, -0.02, 0.02, -0.045, 0.045}) {
            const MirrorPlane plane = scored({yaw_deg, middle + shift}, 250);
            if (shift == 0 || plane.asymmetry < best.asymmetry) best = plane;
        }
        return best;
    }

    [[nodiscard]] MirrorPlane refined(MirrorPlane plane) const {
        plane = scored(plane, samples_.size());
        for (const double scale : {1.0, 1.0, 0.5, 0.5, 0.25, 0.125}) {
            for (const auto& [turn_deg, shift] : {std::pair{0.0, 0.008}, {0.0, -0.008}, {2.0, 0.0}, {-2.0, 0.0}}) {
                const MirrorPlane moved =
                    scored({plane.yaw_deg + (scale * turn_deg), plane.offset + (scale * shift)}, samples_.size());
                if (moved.asymmetry < plane.asymmetry) plane = moved;
            }
        }
        const double square_deg = 90 * std::round(plane.yaw_deg / 90);
        if (std::abs(plane.yaw_deg - square_deg) < 3) plane.yaw_deg = square_deg;
        return plane;
    }

    Bvh tree_;
    std::vector<SurfaceSample> samples_;
};

}  // namespace

Surface FigureFrame::to_figure(Surface surface) const {
    for (Vec3& point : surface.points) point = to_figure(point);
    return surface;
}

FigureFrame FigureFrame::turned_round() const {
    return {rotation * Quat(0, 0, 1, 0), origin_in_model, height_m, yaw_deg + (yaw_deg > 0 ? -180 : 180), asymmetry};
}

FigureFrame find_figure_frame(const Surface& surface, const Quat& standing) {
    Box box;
    for (const Triangle& triangle : surface.triangles) {
        for (const std::uint32_t corner : triangle) box.extend(standing * surface.points[corner]);
    }
    if (diagonal(box) == 0) fail("it has no surface to rig", "use a model that has triangles");
    if (box.sizes().maxCoeff() > most_width_in_heights * box.sizes().y())
        fail("it is too flat to be a standing figure",
             R"(if it lies down, say which axis is its up, as in --up +Z or "up": "+Z")");
    FigureFrame frame{standing.conjugate(), Vec3::Zero(), box.sizes().y()};
    frame.origin_in_model = frame.rotation * Vec3(box.center().x(), box.min().y(), box.center().z());
    const Surface upright = frame.to_figure(surface);
    const MirrorPlane plane = MirrorSearch(upright).best();
    frame.origin_in_model = frame.to_model(plane.offset * plane.normal());
    frame.yaw_deg = plane.yaw_deg > 90 ? plane.yaw_deg - 180 : plane.yaw_deg;
    frame.rotation *= turn_about(Vec3::UnitY(), frame.yaw_deg);
    frame.asymmetry = plane.asymmetry;
    return frame;
}

}  // namespace shipshape
