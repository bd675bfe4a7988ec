#include "contract/grip.h"

#include <algorithm>

#include <Eigen/Eigenvalues>

#include "contract/names.h"
#include "geometry/area_moments.h"
#include "model/pose.h"

namespace shipshape {
namespace {

constexpr int slice_count = 40;
using Corners = std::array<Vec3, 3>;

void for_each_rest_triangle(const Model& model, const std::function<void(const Corners&)>& visit) {
    const WorldPose rest = rest_world_pose(model);
    const std::vector<bool> is_shown = shown_nodes(model);
    std::vector<Vec3> points;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (!is_shown[node] || model.nodes[node].mesh < 0) continue;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            points.clear();
            deform(primitive, rest.weights[node], {}, rest.world[node], points);
            for (std::size_t i = 0; i < 3 * primitive.triangle_count(); i += 3)
                visit(
                    {points[primitive.indices[i]], points[primitive.indices[i + 1]], points[primitive.indices[i + 2]]});
        }
    }
}

/// A handle or a head tilts the axes of a thing that was modelled along the model's own.
Vec3 snapped(const Vec3& axis, double within_deg) {
    int nearest = 0;
    const double cosine = axis.cwiseAbs().maxCoeff(&nearest);
    return cosine > std::cos(radians(within_deg)) ? Vec3(Vec3::Unit(nearest)) : Vec3(axis[nearest] < 0 ? -axis : axis);
}

/// A long thing in slices, in a frame whose X is its length, Y its width and Z its thickness.
class Profile {
public:
    Profile(const Model& model, Mat3 axes) : axes_(std::move(axes)) {
        const auto in_frame = [&](const Vec3& point) { return Vec3(axes_.transpose() * point); };
        for_each_rest_triangle(model, [&](const Corners& corners) {
            for (const Vec3& corner : corners) whole_.extend(in_frame(corner));
        });
        for_each_rest_triangle(model, [&](const Corners& corners) {
            for (int edge = 0; edge < 3; ++edge) {
                const Vec3 from = in_frame(corners[edge]);
                const Vec3 along = in_frame(corners[(edge + 1) % 3]) - from;
                const int points = 1 + static_cast<int>(2 * slice_count * std::abs(along.x()) / length());
                for (int step = 0; step < points; ++step) {
                    const Vec3 point = from + (along * step / points);
                    slices_[index_at((point.x() - whole_.min().x()) / length())].extend(point);
                }
            }
        });
        // The first has a point. Any other is empty only between loose pieces.
        for (int i = 1; i < slice_count; ++i) slices_[i] = slices_[i].isEmpty() ? slices_[i - 1] : slices_[i];
    }

    [[nodiscard]] const Box& whole() const { return whole_; }
    [[nodiscard]] const Box& slice(int i) const { return slices_[i]; }
    [[nodiscard]] Vec3 axis(int i) const { return axes_.col(i); }
    [[nodiscard]] double length() const { return whole_.sizes().x(); }
    [[nodiscard]] double slenderness() const { return length() / whole_.sizes().y(); }
    [[nodiscard]] double width(int i) const { return slices_[i].sizes().y(); }
    [[nodiscard]] double girth(int i) const { return slices_[i].sizes().tail<2>().norm(); }
    static int index_at(double share) { return std::clamp(static_cast<int>(share * slice_count), 0, slice_count - 1); }

    /// In the model: the middle of the slice at a share of the length, or a point `across` its width.
    [[nodiscard]] Vec3 point_at(double share, double across = 0.5) const {
        const Box& slice = slices_[index_at(share)];
        return axes_ * Vec3(whole_.min().x() + (share * length()), slice.min().y() + (across * slice.sizes().y()),
                            slice.center().z());
    }

    [[nodiscard]] double mean_width(int first, int end) const {
        double sum = 0;
        for (int i = first; i < end; ++i) sum += width(i);
        return sum / (end - first);
    }

private:
    Mat3 axes_;
    Box whole_;
    std::array<Box, slice_count> slices_;
};

/// Its wood bulges from the line between its ends, most of all in the middle.
std::optional<Grip> as_bow(const Profile& profile) {
    const Vec3 size = profile.whole().sizes();
    const double first = profile.slice(0).center().y();
    const double last = profile.slice(slice_count - 1).center().y();
    const Box& middle = profile.slice(slice_count / 2);
    const double up = middle.max().y() - ((first + last) / 2);
    const double down = ((first + last) / 2) - middle.min().y();
    const double imbalance = profile.mean_width(0, slice_count / 2) - profile.mean_width(slice_count / 2, slice_count);
    if (size.y() < 1.8 * size.z() || std::max(std::abs(first - last), std::abs(imbalance)) > 0.08 * size.y() ||
        std::max(up, down) < 0.65 * size.y())
        return std::nullopt;
    const double inset = std::min(middle.sizes().z() / 2 / middle.sizes().y(), 0.5);
    const Vec3 origin = profile.point_at(0.5, up > down ? 1 - inset : inset);
    return Grip{origin, grip_rotation(profile.axis(0), profile.axis(1) * (up - down)),
                profile.point_at(0.5, up > down ? 1 : 0), true};
}

/// It lies level, has a straighter top than bottom, and is deep for more of its length than an axe is.
std::optional<Grip> as_gun(const Profile& profile) {
    if (profile.axis(1).y() < 0.9) return std::nullopt;
    const Box& whole = profile.whole();
    double above = 0;
    double below = 0;
    int deep = 0;
    for (int i = 0; i < slice_count; ++i) {
        above += whole.max().y() - profile.slice(i).max().y();
        below += profile.slice(i).min().y() - whole.min().y();
        deep += profile.width(i) > 0.4 * whole.sizes().y() ? 1 : 0;
    }
    const bool is_pistol = profile.slenderness() < 2.2;
    if (below < 1.3 * above || (!is_pistol && deep < 0.4 * slice_count)) return std::nullopt;
    const bool points_on =
        profile.mean_width(0, slice_count / 3) > profile.mean_width(slice_count - (slice_count / 3), slice_count);
    const auto from_butt = [&](double share) { return points_on ? share : 1 - share; };
    // The handle is the deepest place behind the magazine, and before the stock if there is one.
    double handle = is_pistol ? 0.15 : 0.3;
    const auto depth_at = [&](double share) { return profile.width(Profile::index_at(from_butt(share))); };
    for (int i = is_pistol ? 2 : 9; i < 16; ++i) {
        if (depth_at((i + 0.5) / slice_count) > 1.05 * depth_at(handle)) handle = (i + 0.5) / slice_count;
    }
    return Grip{profile.point_at(from_butt(handle), 0.35),
                grip_rotation(profile.axis(1), profile.axis(0) * (points_on ? 1 : -1)), profile.point_at(from_butt(1)),
                true};
}

/// The longest run of slices that are round and thin, and do not taper to a point as a rapier's blade does.
std::pair<int, int> handle_slices(const Profile& profile) {
    double stoutest = 0;
    for (int i = 0; i < slice_count; ++i) stoutest = std::max(stoutest, profile.girth(i));
    const auto is_handle = [&](int i) {
        const Vec3 size = profile.slice(i).sizes();
        return profile.girth(i) < 0.6 * stoutest && std::max(size.y(), size.z()) < 1.7 * std::min(size.y(), size.z());
    };
    std::pair best(0, slice_count);
    double best_score = 1;
    for (int first = 0, end = 0; first < slice_count; first = end + 1) {
        for (end = first; end < slice_count && is_handle(end);) ++end;
        if (end == first) continue;
        const int outer = first == 0 ? 0 : end == slice_count ? end - 1 : first;
        const int inner = first == 0 ? end - 1 : first;
        const bool is_pointed =
            profile.girth(outer) < 0.55 * std::min(profile.girth(inner), profile.girth((first + end) / 2));
        if (const double score = (end - first) * (is_pointed ? 0.08 : 1); score > best_score) {
            best_score = score;
            best = {first, end};
        }
    }
    return best;
}

/// A sword is held under its guard, an axe near its butt, and a pole a little below its middle.
Grip as_melee_weapon(const Profile& profile) {
    const auto [first, end] = handle_slices(profile);
    const bool points_on = first + end <= slice_count;
    const double butt = static_cast<double>(points_on ? first : slice_count - end) / slice_count;
    const double length = static_cast<double>(end - first) / slice_count;
    const bool is_pole = length > 0.6 && profile.slenderness() > 5;
    const double held = is_pole ? 0.4 : butt + (length < 0.33 ? length - std::min(length / 2, 0.07) : 0.3 * length);
    const Vec3 origin = profile.point_at(points_on ? held : 1 - held);
    const double lean = profile.whole().center().y() - origin.dot(profile.axis(1));
    const bool leans_back = lean < -0.05 * profile.whole().sizes().y();
    return {origin, grip_rotation(profile.axis(0) * (points_on ? 1 : -1), profile.axis(1) * (leans_back ? -1 : 1)),
            profile.point_at(points_on ? 1 : 0)};
}

}  // namespace

Quat grip_rotation(const Vec3& thumb, const Vec3& knuckles) {
    Mat3 axes;
    axes.col(1) = thumb.normalized();
    const Vec3 across = axes.col(1).cross(knuckles.normalized());
    axes.col(0) = across.norm() > 1e-6 ? across.normalized() : axes.col(1).unitOrthogonal();
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return Quat(axes);
}

std::optional<Grip> find_grip(const Model& model) {
    if (!model.skins.empty()) return std::nullopt;
    const auto named = std::ranges::find_if(
        model.nodes, [](const Node& node) { return node.mesh < 0 && normalised(node.name) == "grip"; });
    if (named != model.nodes.end()) {
        const Trs frame = to_trs(rest_world_pose(model).world[named - model.nodes.begin()]);
        Grip grip{frame.translation, frame.rotation, frame.translation};
        for_each_rest_triangle(model, [&](const Corners& corners) {
            for (const Vec3& corner : corners)
                grip.tip = (corner - grip.origin).norm() > (grip.tip - grip.origin).norm() ? corner : grip.tip;
        });
        const Vec3 reach = grip.rotation.conjugate() * (grip.tip - grip.origin);
        grip.shoots = reach.z() > std::abs(reach.y());
        return grip;
    }

    AreaMoments moments;
    for_each_rest_triangle(model, [&](const Corners& corners) { moments.add(corners); });
    if (!std::isnormal(moments.area) || !moments.squares.allFinite()) return std::nullopt;
    const Eigen::SelfAdjointEigenSolver<Mat3> spread(moments.covariance());
    const Vec3& variances = spread.eigenvalues();
    // Nothing that a hand closes on is as stout as a cart or a house.
    if (variances[2] <= 2.5 * variances[1] || variances[2] <= 12 * variances[0]) return std::nullopt;
    const Vec3 length = snapped(spread.eigenvectors().col(2), variances[2] < 10 * variances[1] ? 35 : 10);
    const Vec3 thickness = snapped(spread.eigenvectors().col(0), 20);
    const Vec3 width = snapped(thickness.cross(length).normalized(), 0);
    const Profile profile(model, (Mat3() << length, width, length.cross(width)).finished());
    if (const auto bow = as_bow(profile)) return bow;
    return as_gun(profile).value_or(as_melee_weapon(profile));
}

}  // namespace shipshape
