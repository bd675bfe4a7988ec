#include "cad/proofs.h"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "base/text.h"
#include "geometry/adjacency.h"
#include "geometry/solid.h"
#include "geometry/symmetry.h"
#include "platform/threads.h"

namespace shipshape::scad {
namespace {

constexpr double state_share = 0.0005;
constexpr double whole_share = 0.0001;

/// A shell with more than this share of its open faces on another part's is drawn twice.
constexpr double doubled_share = 0.6;

std::vector<Vec3> probes_of(const Surface& surface) {
    std::vector<Vec3> probes = surface.points;
    for (std::size_t face = 0; face < surface.triangles.size(); ++face) {
        const auto [a, b, c] = surface.corners(face);
        probes.emplace_back((a + b + c) / 3);
    }
    for (const SurfaceSample& sample : sample_by_area(surface, 500)) probes.push_back(sample.point);
    return probes;
}

/// The probes that are too far from a surface.
struct Strays {
    double furthest_m = 0;  ///< Of all probes.
    Box bounds;
};

Strays strays(const Surface& from, const Bvh& to, double limit_m, bool may_be_inside) {
    Strays found;
    std::uint32_t guess = 0;
    for (const Vec3& probe : probes_of(from)) {
        const SurfaceHit contact = to.nearest(probe, guess);
        guess = contact.triangle;
        if (contact.distance > 0.1 * limit_m && may_be_inside && is_within(to, probe)) continue;
        found.furthest_m = std::max(found.furthest_m, contact.distance);
        if (contact.distance > limit_m) found.bounds.extend(probe);
    }
    return found;
}

double distance_m(const Surface& a, const Surface& b) {
    return std::max(strays(a, Bvh(b), 0, false).furthest_m, strays(b, Bvh(a), 0, false).furthest_m);
}

/// As a manifest has them, without what floats add.
std::string listed(const Vec3& numbers, double size) {
    const double step = std::pow(10, std::floor(std::log10(size)) - 5);
    const Vec3 rounded = ((numbers / step).array().round() * step) + 0.0;
    return fmt::format("[{:.7g}, {:.7g}, {:.7g}]", rounded.x(), rounded.y(), rounded.z());
}

/// Looks for the one change to a joint that would reproduce a drawing.
class Diagnosis {
public:
    Diagnosis(const Body& body, const Joint& joint, const Surface& rest, const Surface& drawn, double limit_m)
        : body_(body),
          joint_(joint),
          rest_(rest),
          drawn_(drawn),
          limit_m_(limit_m),
          from_(mass_of(rest, 1).center()),
          to_(mass_of(drawn, 1).center()) {}

    [[nodiscard]] std::string remedy(double value) const {
        if (matches(joint_, body_.pivot, -value))
            return fmt::format("the opposite sign would have matched: negate the value, or use \"axis\": {}",
                               axis_text(-joint_.axis));
        return joint_.kind == JointKind::slide ? slide_remedy() : turn_remedy(value);
    }

private:
    static constexpr const char* none =
        "no other sign, pivot, angle or coordinate axis matches; check that the state draws the same part, only moved";

    [[nodiscard]] bool matches(const Joint& joint, const Vec3& pivot, double amount) const {
        const Affine motion = joint_motion(joint, pivot, amount);
        return (motion * from_ - to_).norm() <= limit_m_ && distance_m(transformed(rest_, motion), drawn_) <= limit_m_;
    }

    [[nodiscard]] std::string axis_text(const Vec3& axis) const {
        const bool is_flipped = joint_.kind != JointKind::slide && body_.frame.linear().determinant() < 0;
        return listed((body_.frame.linear().inverse() * axis).normalized() * (is_flipped ? -1 : 1), 1);
    }

    [[nodiscard]] std::string slide_remedy() const {
        const Vec3 travel = to_ - from_;
        if (!matches({JointKind::slide, travel.normalized()}, Vec3::Zero(), travel.norm())) return none;
        return fmt::format("a value of {:.6g} along \"axis\": {} would have matched",
                           (body_.frame.linear().inverse() * travel).norm(), axis_text(travel));
    }

    /// The one that takes the centre of mass where it is drawn, and is level with the given pivot along the axis.
    [[nodiscard]] Vec3 pivot_for(const Vec3& axis, double angle_deg) const {
        const Vec3 middle = (from_ + to_) / 2;
        const Vec3 pivot = middle + axis.cross(to_ - from_) / (2 * std::tan(radians(angle_deg) / 2));
        return pivot + axis.dot(body_.pivot - pivot) * axis;
    }

    [[nodiscard]] std::string turn_remedy(double value) const {
        const Line given{body_.pivot, joint_.axis};
        const Vec3 before = given.outward(from_);
        const Vec3 after = given.outward(to_);
        const double angle = std::copysign(angle_deg(before, after), before.cross(after).dot(joint_.axis));
        if (matches(joint_, body_.pivot, angle)) return fmt::format("a value of {:.5g} would have matched", angle);

        std::vector<Vec3> axes{joint_.axis, -joint_.axis};
        for (int i = 0; i < 6; ++i) axes.emplace_back((i < 3 ? 1 : -1) * body_.frame.linear().col(i % 3).normalized());
        for (std::size_t i = 0; i < axes.size(); ++i) {
            const Vec3 pivot = pivot_for(axes[i], value);
            if (!pivot.allFinite() || !matches({joint_.kind, axes[i]}, pivot, value)) continue;
            const std::string axis = i == 0 ? "" : fmt::format("\"axis\": {}", axis_text(axes[i]));
            if (matches({joint_.kind, axes[i]}, body_.pivot, value)) return axis + " would have matched";
            const Affine to_own = body_.frame.inverse();
            return fmt::format("\"pivot\": {}{}{} would have matched",
                               listed(to_own * pivot, diagonal(bounds_of(transformed(rest_, to_own)))),
                               i == 0   ? ""
                               : i == 1 ? " with the opposite sign, "
                                        : " with ",
                               axis);
        }
        return none;
    }

    const Body& body_;
    const Joint& joint_;
    const Surface& rest_;
    const Surface& drawn_;
    double limit_m_;
    Vec3 from_;
    Vec3 to_;
};

void prove_states(const Manifest& manifest, const Vehicle& vehicle, int part, Proofs& proofs) {
    const Body& body = vehicle.bodies[part];
    const std::string& name = manifest.parts[part].name;
    if (body.drawn_states.empty() || !body.joint) return;
    const Surface rest = body.solid.triangles.empty() ? carried_solids(manifest, vehicle, part) : body.solid;
    if (rest.triangles.empty())
        fail("part " + name + " has a drawn state, but neither a call nor a part on it", manifest_remedy);
    const double limit_m = state_share * diagonal(bounds_of(rest));
    for (const auto& [state, drawn] : body.drawn_states) {
        const double value = body.joint->states.at(state);
        const double error_m = distance_m(transformed(rest, joint_motion(*body.joint, body.pivot, value)), drawn);
        proofs.figures.push_back({name, state, error_m, limit_m});
        if (error_m <= limit_m) continue;
        proofs.failures.push_back(
            {"", "state-differs",
             fmt::format(
                 "{}, moved by its joint to {}, is {:.3g} m from the CAD's drawing of that state (limit {:.3g} m)",
                 name, state, error_m, limit_m),
             Diagnosis(body, *body.joint, rest, drawn, limit_m).remedy(value)});
    }
}

/// The part on whose faces most of the open faces of one of `own`'s shells lie; -1 if there is none.
int doubled_by(int own, const std::deque<Bvh>& parts, const Bvh& whole, double limit_m) {
    const auto lies_on = [&](const Bvh& other, const SurfaceSample& sample) {
        const SurfaceHit contact = other.nearest(sample.point);
        return contact.distance < limit_m &&
               other.surface().area_normal(contact.triangle).normalized().dot(sample.normal) > 0.9;
    };
    std::vector<Box> bounds;
    bounds.reserve(parts.size());
    for (const Bvh& part : parts) bounds.push_back(bounds_of(part.surface()));
    const MeshAdjacency adjacency(parts[own].surface());
    for (const Piece& shell : adjacency.pieces) {
        std::vector<SurfaceSample> open = sample_by_area(surface_of(adjacency, shell.faces), 100);
        std::erase_if(open, [&](const SurfaceSample& sample) { return !lies_on(whole, sample); });
        for (int other = 0; other < std::ssize(parts) && open.size() > 5; ++other) {
            if (other == own || bounds[other].isEmpty() || bounds[other].exteriorDistance(shell.bounds) > limit_m)
                continue;
            const auto shared =
                std::ranges::count_if(open, [&](const SurfaceSample& sample) { return lies_on(parts[other], sample); });
            if (static_cast<double>(shared) > doubled_share * static_cast<double>(open.size())) return other;
        }
    }
    return -1;
}

void prove_whole(const Manifest& manifest, const Vehicle& vehicle, Proofs& proofs) {
    const double size_m = diagonal(bounds_of(vehicle.whole));
    const double limit_m = whole_share * size_m;
    const auto where = [&](const Box& box) {
        const Box own = box.transformed(Eigen::Affine3d(vehicle.from_cad.inverse()));
        return fmt::format("between {} and {}", listed(own.min(), 100 * size_m / manifest.unit_m),
                           listed(own.max(), 100 * size_m / manifest.unit_m));
    };
    Surface all;
    std::deque<Bvh> parts;
    for (const Body& body : vehicle.bodies) {
        append_surface(all, body.solid);
        parts.emplace_back(body.solid);
    }
    const Bvh whole(vehicle.whole);
    const std::size_t count = parts.size();
    std::vector<Strays> extra(count + 1);
    std::vector<int> doubles(count, -1);
    parallel_for(count + 1, [&](std::size_t i) {
        extra[i] = i == count ? strays(vehicle.whole, Bvh(all), limit_m, false)
                              : strays(parts[i].surface(), whole, limit_m, true);
        if (i < count) doubles[i] = doubled_by(static_cast<int>(i), parts, whole, limit_m);
    });
    proofs.figures.push_back({"", "", std::ranges::max(extra, {}, &Strays::furthest_m).furthest_m, limit_m});

    if (const Strays& missing = extra.back(); !missing.bounds.isEmpty()) {
        proofs.failures.push_back(
            {"", "part-forgotten",
             fmt::format("the whole vehicle has faces that no part has, up to {:.3g} m from any (limit {:.3g} m), {}",
                         missing.furthest_m, limit_m, where(missing.bounds)),
             "add the part that draws them, or correct its place"});
    }
    for (int i = 0; i < std::ssize(parts); ++i) {
        const std::string& name = manifest.parts[i].name;
        if (!extra[i].bounds.isEmpty()) {
            proofs.failures.push_back({"", "part-extra",
                                       fmt::format("{} stands {:.3g} m outside the whole vehicle (limit {:.3g} m), {}",
                                                   name, extra[i].furthest_m, limit_m, where(extra[i].bounds)),
                                       "correct its call or its place, or draw it in the whole too"});
        }
        if (doubles[i] < 0 || (doubles[i] < i && doubles[doubles[i]] == i)) continue;
        proofs.failures.push_back({"", "part-doubled",
                                   fmt::format("{} is doubled: more than {} of its open faces are also drawn by {}",
                                               name, percent(doubled_share), manifest.parts[doubles[i]].name),
                                   "draw it in one part only"});
    }
}

}  // namespace

Proofs prove(const Manifest& manifest, const Vehicle& vehicle) {
    std::vector<Proofs> each(manifest.parts.size() + 1);
    parallel_for(each.size(), [&](std::size_t i) {
        if (i == 0) prove_whole(manifest, vehicle, each[i]);
        if (i > 0) prove_states(manifest, vehicle, static_cast<int>(i - 1), each[i]);
    });
    Proofs all;
    for (const Proofs& some : each) {
        all.figures.insert(all.figures.end(), some.figures.begin(), some.figures.end());
        add_problems(all.failures, some.failures, "");
    }
    return all;
}

}  // namespace shipshape::scad
