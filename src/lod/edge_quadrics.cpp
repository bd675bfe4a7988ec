#include "lod/edge_quadrics.h"

#include "lod/surface_color.h"

namespace shipshape {
namespace {

/// An outline's squared contrast with the background: the least, and the part that grows away from grey.
constexpr float outline_contrast = 0.015F;
constexpr float outline_color_gain = 0.5F;
/// A border's share of its contrast. Samples on both sides of it count the rest.
constexpr float border_share = 0.1F;

/// One face at an edge.
struct EdgeSide {
    std::uint32_t high;  ///< The edge's other point.
    std::uint32_t face;
    std::uint32_t far_corner;
};

/// Half of it, for each end.
Quadric edge_quadric(const CombinedMesh& mesh, const SampledSurface& surface, const SurfaceColors& colors,
                     std::uint32_t low, std::span<const EdgeSide> sides, const RebakedPieces& is_rebaked) {
    const Float4 start = mesh.positions[low];
    const Float4 along = mesh.positions[sides[0].high] - start;
    const Float4 direction = normalized(along);
    const auto wing = [&](const EdgeSide& side) {
        const Float4 out = mesh.positions[mesh.faces[side.face].points[side.far_corner]] - start;
        return normalized(out - (direction * dot(out, direction)));
    };
    // The two faces that open widest, whichever way they are wound. A rim, even of twin faces, has them equal.
    const EdgeSide* other =
        &*std::ranges::min_element(sides, {}, [&](const EdgeSide& side) { return dot(wing(side), wing(sides[0])); });
    const std::array pair{sides.data(), other};
    const Float4 inward = wing(sides[0]) + wing(*other);
    const float chord = std::min(std::sqrt(dot(inward, inward)), 2.0F);
    const Float4 across = chord > 0.01F ? normalized(inward) : normalized(cross(direction, wing(sides[0])));
    const Float4 beside = cross(direction, across);

    std::array<Float4, 2> near_edge{};
    for (std::size_t i = 0; i < 2; ++i) {
        near_edge[i] = Float4{0.45F, 0.45F, 0.45F, 0};
        near_edge[i][pair[i]->far_corner] = 0.1F;
    }
    const LodFace& first = mesh.faces[sides[0].face];
    const LodFace& second = mesh.faces[other->face];
    const float exposure = std::min(std::max(surface.exposure[sides[0].face], surface.exposure[other->face]), 1.0F);
    const double length =
        std::sqrt(dot(along, along)) / 2 * exposure * static_cast<float>(mesh.pieces[first.piece].copies);

    // The edge is an outline from the directions that its faces turn through, against a background of any colour.
    const float turn = chord * (1 + (0.1427F * chord * chord));
    const float sine = chord * std::sqrt(1 - (chord * chord / 4));
    const Float4 color = colors.at(first, near_edge[0]);
    const double outline =
        length * (outline_contrast + (outline_color_gain * dot(color - 0.5F, color - 0.5F) / 3)) / std::numbers::pi;
    Quadric quadric;
    quadric.add_plane(across, start, outline * (turn + sine) / 2);
    quadric.add_plane(beside, start, outline * (turn - sine) / 2);

    const auto is_split = [&](Triangle LodFace::* channel) {
        return std::ranges::count_if(first.*channel, [&](std::uint32_t vertex) {
                   return std::ranges::count(second.*channel, vertex) > 0;
               }) < 2;
    };
    float contrast = 0;
    if (is_split(&LodFace::texturing) && (!is_rebaked[first.piece] || first.piece != second.piece)) {
        const Float4 change = color - colors.at(second, near_edge[1]);
        contrast += dot(change, change) / 3;
    }
    if (is_split(&LodFace::normals)) {
        const Float4 change = normalized(blend(near_edge[0], mesh.normals, first.normals)) -
                              normalized(blend(near_edge[1], mesh.normals, second.normals));
        contrast += colors.normal_gain(first, near_edge[0]) * std::min(dot(change, change), chord * chord + 0.1F);
    }
    quadric.add_plane(across, start, length * contrast * border_share);
    quadric.add_plane(beside, start, length * contrast * border_share);
    return quadric;
}

}  // namespace

void Quadric::add_plane(Float4 normal, Float4 through, double plane_weight) {
    const Vec3 n = to_vec3(normal);
    const std::array plane{n.x(), n.y(), n.z(), -n.dot(to_vec3(through))};
    for (std::size_t row = 0, term = 0; row < 4; ++row) {
        for (std::size_t column = row; column < 4; ++column) terms[term++] += plane_weight * plane[row] * plane[column];
    }
    weight += plane_weight;
}

Quadric& Quadric::operator+=(const Quadric& other) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] += other.terms[i];
    weight += other.weight;
    return *this;
}

double Quadric::at(Float4 point) const {
    const double x = point[0];
    const double y = point[1];
    const double z = point[2];
    const auto& [xx, xy, xz, xw, yy, yz, yw, zz, zw, ww] = terms;
    return std::max((x * ((xx * x) + (2 * ((xy * y) + (xz * z) + xw)))) + (y * ((yy * y) + (2 * ((yz * z) + yw)))) +
                        (z * ((zz * z) + (2 * zw))) + ww,
                    0.0);
}

std::vector<Quadric> find_edge_quadrics(const CombinedMesh& mesh, const SampledSurface& surface,
                                        const RebakedPieces& is_rebaked) {
    std::vector<std::uint32_t> lower_ends;
    lower_ends.reserve(3 * mesh.faces.size());
    for (const LodFace& face : mesh.faces) {
        for (int i = 0; i < 3; ++i) lower_ends.push_back(std::min(face.points[i], face.points[(i + 1) % 3]));
    }
    const Buckets sides(lower_ends, mesh.positions.size());
    const SurfaceColors colors(mesh, 256);
    std::vector<Quadric> quadrics(mesh.positions.size());
    std::vector<EdgeSide> round;
    for (std::uint32_t low = 0; low < quadrics.size(); ++low) {
        round.clear();
        for (const std::uint32_t side : sides[low]) {
            const Triangle& points = mesh.faces[side / 3].points;
            round.push_back({std::max(points[side % 3], points[(side + 1) % 3]), side / 3, (side + 2) % 3});
        }
        std::ranges::stable_sort(round, {}, &EdgeSide::high);
        for (auto first = round.begin(); first != round.end();) {
            const auto end = std::ranges::upper_bound(first, round.end(), first->high, {}, &EdgeSide::high);
            const Quadric quadric =
                edge_quadric(mesh, surface, colors, low, {first, std::min(end, first + 8)}, is_rebaked);
            quadrics[low] += quadric;
            quadrics[first->high] += quadric;
            first = end;
        }
    }
    return quadrics;
}

}  // namespace shipshape
