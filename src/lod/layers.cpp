#include "lod/layers.h"

#include <algorithm>
#include <map>
#include <set>

#include "geometry/bvh.h"
#include "geometry/weld.h"

namespace shipshape {
namespace {

// As shares of the model's size. Closer layers already flicker, and further ones are separate things.
constexpr double thinnest_gap = 0.0004;
constexpr double thickest_gap = 0.01;
constexpr double search_reach = 0.05;

constexpr double same_way_cosine = 0.95;
constexpr std::size_t fewest_probes = 12;
constexpr std::size_t most_poses = 5;

/// For each point, the connected shell that it belongs to.
std::vector<std::uint32_t> find_shells(const Surface& surface) {
    Stream positions{.width = 3};
    for (const Vec3& point : surface.points) {
        for (const double value : point) positions.values.push_back(static_cast<float>(value));
    }
    const VertexClasses places = classify_vertices(positions);
    std::vector<std::uint32_t> indices;
    for (const Triangle& triangle : surface.triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());
    return mapped(places.of_vertex, connected_pieces(mapped(indices, places.of_vertex), 3, places.first_vertex.size()));
}

}  // namespace

LayerGuard::LayerGuard(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances, double size_m)
    : instances_(instances), size_m_(size_m) {
    std::set<std::size_t> poses;
    std::uint32_t vertices = 0;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        if (instances[mesh].copies != 1 || instances[mesh].shapes.front().joints->empty()) continue;
        skinned_meshes_.push_back(mesh);
        first_vertex_.push_back(vertices);
        for (const Primitive& primitive : meshes[mesh].primitives) vertices += primitive.vertex_count();
        for (const PosedInstance& instance : instances[mesh].shapes) poses.insert(instance.pose);
    }
    std::set<std::pair<std::uint32_t, std::uint32_t>> layered;
    for (const std::size_t pose : poses) {
        const Surface surface = skinned_surface(meshes, pose);
        if (surface.triangles.empty()) return;
        if (pose == 0) {
            shell_ = find_shells(surface);
            at_rest_ = surface.points;
        }
        std::vector<Probe> probes = find_probes(surface);
        const auto shells_of = [&](const Probe& probe) {
            return std::pair(shell_[probe.outer_vertex], shell_[probe.inner_vertex]);
        };
        if (pose == 0) {
            std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> counts;
            for (const Probe& probe : probes) ++counts[shells_of(probe)];
            // Shells that are each outside somewhere cross in the source already.
            for (const auto& [shells, count] : counts) {
                if (count >= fewest_probes && !counts.contains({shells.second, shells.first})) layered.insert(shells);
            }
        }
        // Shells that merely pass each other in some pose are not layers.
        std::erase_if(probes, [&](const Probe& probe) { return !layered.contains(shells_of(probe)); });
        if (layered.empty()) return;
        poses_.push_back({pose, std::move(probes)});
        if (poses_.size() == most_poses) return;
    }
}

Surface LayerGuard::skinned_surface(const std::vector<Mesh>& meshes, std::size_t pose) const {
    Surface surface;
    for (const std::size_t mesh : skinned_meshes_) {
        const std::vector<PosedInstance>& shapes = instances_[mesh].shapes;
        const auto found = std::ranges::find(shapes, pose, &PosedInstance::pose);
        const PosedInstance& instance = found == shapes.end() ? shapes.front() : *found;
        append_mesh(surface, meshes[mesh], instance.weights, *instance.joints, instance.frame);
    }
    return surface;
}

std::vector<LayerGuard::Probe> LayerGuard::find_probes(const Surface& surface) const {
    const Bvh index(surface);
    std::vector<Probe> probes;
    for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const Vec3 normal = surface.area_normal(triangle).normalized();
        if (normal.isZero()) continue;
        const auto [a, b, c] = surface.corners(triangle);
        const Vec3 center = (a + b + c) / 3;
        const std::uint32_t own = surface.triangles[triangle][0];
        for (const double side : {-1.0, 1.0}) {
            for (const SurfaceHit& contact : index.crossings(center, side * normal, thickest_gap * size_m_)) {
                if (contact.triangle == triangle) continue;
                const std::uint32_t other = surface.triangles[contact.triangle][0];
                if (shell_[other] != shell_[own] && contact.distance > thinnest_gap * size_m_ &&
                    surface.area_normal(contact.triangle).normalized().dot(normal) > same_way_cosine) {
                    probes.push_back({center + (side * contact.distance / 2) * normal, normal, side < 0 ? own : other,
                                      side < 0 ? other : own});
                }
                break;
            }
        }
    }
    return probes;
}

Fault LayerGuard::fault_at(std::uint32_t vertex) const {
    const auto slot =
        static_cast<std::size_t>(std::ranges::upper_bound(first_vertex_, vertex) - first_vertex_.begin() - 1);
    return {skinned_meshes_[slot], at_rest_[vertex], std::nullopt, thickest_gap * size_m_};
}

std::vector<Fault> LayerGuard::crossings(const std::vector<Mesh>& simplified,
                                         const std::vector<std::vector<std::uint32_t>>& origins) const {
    if (poses_.empty()) return {};
    std::vector<std::uint32_t> shell;
    for (std::size_t slot = 0; slot < skinned_meshes_.size(); ++slot) {
        for (const std::uint32_t origin : origins[skinned_meshes_[slot]])
            shell.push_back(shell_[first_vertex_[slot] + origin]);
    }
    const double reach = search_reach * size_m_;
    std::map<std::uint32_t, std::pair<double, std::uint32_t>> worst_by_triangle;
    for (const auto& [pose, probes] : poses_) {
        const Surface surface = skinned_surface(simplified, pose);
        if (surface.triangles.empty()) continue;
        const Bvh index(surface);
        for (const Probe& probe : probes) {
            // Each layer's height above the probe's middle, where it still faces the same way.
            std::array<SurfaceHit, 2> layers{SurfaceHit{0, reach}, SurfaceHit{0, -reach}};
            for (const SurfaceHit& contact :
                 index.crossings(probe.between - reach * probe.outward, probe.outward, 2 * reach)) {
                const std::uint32_t crossed = shell[surface.triangles[contact.triangle][0]];
                if (crossed != shell_[probe.outer_vertex] && crossed != shell_[probe.inner_vertex]) continue;
                SurfaceHit& layer = layers.at(crossed == shell_[probe.outer_vertex] ? 0 : 1);
                const double height = contact.distance - reach;
                if (std::abs(height) < std::abs(layer.distance) &&
                    surface.area_normal(contact.triangle).dot(probe.outward) > 0) {
                    layer = {contact.triangle, height};
                }
            }
            const auto [outer, inner] = layers;
            if (outer.distance > inner.distance) continue;
            const bool outer_sank = -outer.distance > inner.distance;
            auto& worst = worst_by_triangle[outer_sank ? outer.triangle : inner.triangle];
            worst = std::max(worst,
                             {inner.distance - outer.distance, outer_sank ? probe.outer_vertex : probe.inner_vertex});
        }
    }
    std::vector<Fault> faults;
    faults.reserve(worst_by_triangle.size());
    for (const auto& [triangle, worst] : worst_by_triangle) faults.push_back(fault_at(worst.second));
    return faults;
}

}  // namespace shipshape
