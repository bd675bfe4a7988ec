#pragma once

#include "cad/vehicle.h"

/// What is measured on a vehicle, as the JSON that its extras hold.
namespace shipshape::scad {

/// Mass, centre and inertia: from the record, and where that is silent from the solids.
Json measure_mass(const Manifest& manifest, const Vehicle& vehicle);

/// The convex hulls of a part, with their points measured from `origin`.
Json measure_hulls(const Surface& solid, std::size_t most_hulls, const Vec3& origin, double vehicle_m, Cache& cache);

/// Where a marker is, and the way that it points.
Line marker_line(const Vehicle& vehicle, const MarkerSpec& marker);

Json measure_mount(const Manifest& manifest, const Vehicle& vehicle, const std::string& name, Cache& cache,
                   Problems& warnings);

}  // namespace shipshape::scad
