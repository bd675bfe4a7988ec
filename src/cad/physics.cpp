#include "cad/physics.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "cad/firing_arcs.h"
#include "geometry/decompose.h"
#include "geometry/solid.h"

namespace shipshape::scad {
namespace {

/// Of a part's size, and of the vehicle's: the greater counts.
constexpr double hollow_share = 0.02;
constexpr double vehicle_hollow_share = 0.008;

Json remembered(Cache& cache, const Hasher& key, const std::function<Json()>& work) {
    if (const std::optional<Blob> kept = cache.get(key.hex())) return from_json_text(text_of(kept->view()));
    Json result = work();
    cache.put(key.hex(), bytes_of(to_json_text(result)));
    return result;
}

void add_surface(Hasher& key, const Surface& surface) {
    key.add(bytes_of(surface.points)).add(bytes_of(surface.triangles));
}

/// A joint that is not there stays at 0, and one without a range goes up to `most_deg` each way.
void set_joint(const Vehicle& vehicle, int part, double most_deg, Line& axis, Span& range_deg) {
    if (part < 0) return;
    const Joint joint = vehicle.bodies[part].joint.value_or(Joint());
    const Span range = joint.range.value_or(Span{-most_deg, most_deg});
    axis = {vehicle.bodies[part].pivot, joint.axis};
    range_deg = {std::max(range[0], -360.0), std::min(range[1], 360.0)};
}

GunMount emplacement_of(const Manifest& manifest, const Vehicle& vehicle, const MountSpec& mount) {
    GunMount site{.fire = marker_line(vehicle, manifest.markers.at(mount.muzzle))};
    set_joint(vehicle, mount.traverse, 180, site.traverse, site.traverse_deg);
    set_joint(vehicle, mount.elevate, 90, site.elevation, site.elevation_deg);
    if (mount.elevate < 0) site.elevation = site.traverse;
    const int gun = mount.elevate < 0 ? mount.traverse : mount.elevate;
    for (int part = 0; part < std::ssize(vehicle.bodies); ++part) {
        const Body& body = vehicle.bodies[part];
        const bool traverses = mount.traverse >= 0 && manifest.is_carried(part, mount.traverse);
        Surface& group = manifest.is_carried(part, gun) ? site.gun : traverses ? site.turret : site.hull;
        append_surface(group, body.solid);
        if (!body.joint || &group == &site.gun || manifest.is_carried(gun, part)) continue;
        for (const auto& [state, value] : body.joint->states) {
            if (value != 0)
                append_surface(group, transformed(carried_solids(manifest, vehicle, part),
                                                  joint_motion(*body.joint, body.pivot, value)));
        }
    }
    return site;
}

}  // namespace

Json measure_mass(const Manifest& manifest, const Vehicle& vehicle) {
    const MassRecord& record = manifest.mass;
    Mass mass;
    for (std::size_t i = 0; i < vehicle.bodies.size(); ++i) {
        const PartSpec& part = manifest.parts[i];
        const auto group = manifest.colors.find(part.color);
        const double usual =
            group == manifest.colors.end() ? record.density : group->second.density.value_or(record.density);
        mass += mass_of(vehicle.bodies[i].solid, part.density.value_or(usual));
    }
    if (!std::isnormal(mass.kg) || mass.kg < 0) fail("the parts have no volume", "draw them as closed solids");
    const double kg = record.kg.value_or(mass.kg);
    const Mat3& axes = manifest.to_gltf_axes;
    Mat3 inertia =
        record.inertia ? Mat3(axes * *record.inertia * axes.transpose()) : Mat3(kg / mass.kg * mass.inertia());
    inertia = inertia.unaryExpr(
        [noise = 1e-9 * inertia.trace()](double value) { return std::abs(value) < noise ? 0 : value; });
    return {{"mass", tidy(kg)},
            {"center", tidy_list(record.center ? Vec3(vehicle.from_cad * *record.center) : mass.center())},
            {"inertia", tidy_list(inertia.reshaped())}};
}

Json measure_hulls(const Surface& solid, std::size_t most_hulls, const Vec3& origin, double vehicle_m, Cache& cache) {
    const double size_m = diagonal(bounds_of(solid));
    const double depth_m = std::max(hollow_share * size_m, vehicle_hollow_share * vehicle_m);
    Hasher key = job_key("hulls");
    add_surface(key.add(most_hulls).add(depth_m).add(bytes_of(std::span(&origin, 1))), solid);
    return remembered(cache, key, [&] {
        // Every LOD repeats them in its JSON, so they get no more digits than matter.
        const double per_m = std::pow(10, 4 - std::floor(std::log10(size_m)));
        Json hulls = Json::array();
        for (const std::vector<Vec3>& hull : decompose(solid, most_hulls, depth_m)) {
            Json& numbers = hulls.emplace_back();
            for (const Vec3& point : hull) {
                for (const double value : Vec3(point - origin))
                    numbers.push_back(tidy(std::round(value * per_m) / per_m));
            }
        }
        return hulls;
    });
}

Line marker_line(const Vehicle& vehicle, const MarkerSpec& marker) {
    const Affine& frame = marker.part < 0 ? vehicle.from_cad : vehicle.bodies[marker.part].frame;
    return {frame * marker.at, marker.forward ? Vec3((frame.linear() * *marker.forward).normalized()) : Vec3::UnitZ()};
}

Json measure_mount(const Manifest& manifest, const Vehicle& vehicle, const std::string& name, Cache& cache,
                   Problems& warnings) {
    const MountSpec& mount = manifest.mounts.at(name);
    const GunMount site = emplacement_of(manifest, vehicle, mount);
    if (!site.gun.triangles.empty()) {
        const Vec3 past = site.fire.origin + 1e-4 * diagonal(bounds_of(site.gun)) * site.fire.direction;
        const std::vector<SurfaceHit> hits = Bvh(site.gun).crossings(past, site.fire.direction, 1e15);
        if (!hits.empty()) {
            fail(fmt::format("mount {} fires into its own gun, which goes on for {:.3g} m past {}", name,
                             hits.back().distance, mount.muzzle),
                 "put that marker at the barrel's tip, with its forward along the bore");
        }
    }
    Hasher key = job_key("arcs");
    key.add(bytes_of(std::array{site.traverse, site.elevation, site.fire}))
        .add(bytes_of(std::array{site.traverse_deg, site.elevation_deg}));
    for (const Surface* surface : {&site.gun, &site.turret, &site.hull}) add_surface(key, *surface);
    Json entry{{"muzzle", mount.muzzle}};
    entry["limits"] = remembered(cache, key, [&] {
        Json limits;
        for (const Sector& sector : firing_arcs(site))
            limits.push_back({{"from", sector.traverse_deg[0]},
                              {"to", sector.traverse_deg[1]},
                              {"elevations", sector.elevations_deg}});
        return limits;
    });
    if (mount.traverse >= 0) entry["traverse"] = manifest.parts[mount.traverse].name;
    if (mount.elevate >= 0) entry["elevate"] = manifest.parts[mount.elevate].name;
    if (std::ranges::all_of(entry["limits"], [](const Json& sector) { return sector["elevations"].empty(); })) {
        warnings.push_back({"", "mount-blocked", "mount " + name + " meets the vehicle at every aim",
                            "check the ranges of its joints, and the place and forward of its muzzle"});
    }
    return entry;
}

}  // namespace shipshape::scad
