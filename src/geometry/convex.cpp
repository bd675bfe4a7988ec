#include "geometry/convex.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include <libqhull_r/libqhull_r.h>

#include "platform/console.h"

namespace shipshape {

ConvexHull convex_hull(std::span<const Vec3> points) {
    ConvexHull hull;
    if (points.size() < 4) return hull;
    std::vector<double> coordinates;
    coordinates.reserve(3 * points.size());
    for (const Vec3& point : points) coordinates.insert(coordinates.end(), point.begin(), point.end());
    // Qhull explains itself at length when the points are flat.
    const std::unique_ptr<FILE, int (*)(FILE*)> unread(open_null_stream(), std::fclose);
    const auto state = std::make_unique<qhT>();
    qh_zero(state.get(), unread.get());
    // Faces that floats have bent slightly out of one plane must be merged, and may then be wide.
    std::string command = "qhull Q12";
    if (qh_new_qhull(state.get(), 3, static_cast<int>(points.size()), coordinates.data(), False, command.data(),
                     nullptr, unread.get()) == 0) {
        std::set<int> used;
        for (const vertexT* vertex = state->vertex_list; vertex->next != nullptr; vertex = vertex->next)
            used.insert(qh_pointid(state.get(), vertex->point));
        for (const int index : used) hull.points.push_back(points[index]);
        for (const facetT* facet = state->facet_list; facet->next != nullptr; facet = facet->next)
            hull.planes.emplace_back(Vec3(facet->normal), facet->offset);
    }
    int blocks_left = 0;
    int bytes_left = 0;
    qh_freeqhull(state.get(), False);
    qh_memfreeshort(state.get(), &blocks_left, &bytes_left);
    return hull;
}

// The directions are the six axes and a Fibonacci spiral, stretched so that the points' box is a cube.
std::vector<Vec3> outermost(std::span<const Vec3> points, std::size_t count) {
    if (points.size() <= count) return {points.begin(), points.end()};
    Box bounds;
    for (const Vec3& point : points) bounds.extend(point);
    const Vec3 sizes = bounds.sizes().cwiseMax(1e-6 * diagonal(bounds));
    std::set<std::ptrdiff_t> chosen;
    for (std::size_t i = 0; i < count; ++i) {
        Vec3 direction = (i % 2 == 0 ? 1.0 : -1.0) * Vec3::Unit(static_cast<int>(i % 3));
        if (i >= 6) {
            const double height = 1 - (2 * (static_cast<double>(i) - 5.5) / static_cast<double>(count - 6));
            const double angle = static_cast<double>(i) * radians(360) / std::numbers::phi;
            direction =
                std::sqrt(1 - (height * height)) * Vec3(std::cos(angle), 0, std::sin(angle)) + Vec3(0, height, 0);
        }
        direction = direction.cwiseQuotient(sizes);
        chosen.insert(std::ranges::max_element(points, {}, [&](const Vec3& p) { return p.dot(direction); }) -
                      points.begin());
    }
    std::vector<Vec3> kept;
    kept.reserve(chosen.size());
    for (const std::ptrdiff_t index : chosen) kept.push_back(points[index]);
    return kept;
}

}  // namespace shipshape
