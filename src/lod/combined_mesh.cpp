#include "lod/combined_mesh.h"

#include <algorithm>

#include <meshoptimizer.h>

#include "geometry/coincident.h"
#include "geometry/weld.h"
#include "lod/attribute_weights.h"

namespace shipshape {
namespace {

/// What is known of each point while the combined mesh is being made.
struct Points {
    std::vector<Vec3> place;
    std::vector<std::uint32_t> piece;
    std::vector<bool> is_on_rim;
};

/// The streams that decide where a vertex goes in any pose.
std::vector<const Attribute*> shape_streams(const Primitive& primitive) {
    std::vector<const Attribute*> streams;
    for (const InfluenceSet& set : influence_sets(primitive)) streams.insert(streams.end(), {set.joints, set.weights});
    for (const Attributes& morph : primitive.morphs) {
        if (const Attribute* offsets = find(morph, "POSITION")) streams.push_back(offsets);
    }
    return streams;
}

VertexClasses find_wedges(const Primitive& primitive) {
    std::vector<const Attribute*> streams = all_streams(primitive);
    std::erase_if(streams,
                  [](const Attribute* stream) { return stream->name == "NORMAL" || stream->name == "TANGENT"; });
    // Where UVs are mirrored, the two sides differ only in their tangents' handedness.
    Attribute handedness;
    if (const Attribute* tangents = find(primitive.attributes, "TANGENT")) {
        for (std::size_t v = 0; v < tangents->count(); ++v) handedness.values.push_back(tangents->at(v)[3]);
        streams.push_back(&handedness);
    }
    return classify_vertices(primitive.positions(), streams);
}

/// Returns the wedges of the primitive's vertices.
VertexClasses add_piece(const Primitive& primitive, const PosedInstance& rest, bool simplified, bool may_meet_others,
                        CombinedMesh& combined, Points& points) {
    const auto piece = static_cast<std::uint32_t>(combined.pieces.size() - 1);
    const auto first_point = static_cast<std::uint32_t>(points.place.size());
    const auto first_wedge = static_cast<std::uint32_t>(combined.point.size());
    const VertexClasses own_points = classify_vertices(primitive.positions(), shape_streams(primitive));
    VertexClasses wedges = find_wedges(primitive);

    std::vector<Vec3> placed;
    deform(primitive, rest.weights, *rest.joints, rest.frame, placed);
    for (const std::uint32_t vertex : own_points.first_vertex) points.place.push_back(placed[vertex]);
    points.piece.resize(points.place.size(), piece);
    points.is_on_rim.resize(points.place.size());
    for (const std::uint32_t vertex : wedges.first_vertex)
        combined.point.push_back(first_point + own_points.of_vertex[vertex]);
    combined.piece.resize(combined.point.size(), piece);
    for (const std::uint32_t wedge : wedges.of_vertex) combined.wedge_of_vertex.push_back(first_wedge + wedge);
    if (!simplified) return wedges;

    const std::vector<std::uint32_t> by_point = mapped(primitive.indices, own_points.of_vertex);
    for (std::size_t i = 0; i < by_point.size(); i += 3) {
        if (by_point[i] == by_point[i + 1] || by_point[i + 1] == by_point[i + 2] || by_point[i + 2] == by_point[i])
            continue;
        for (std::size_t k = i; k < i + 3; ++k)
            combined.indices.push_back(first_wedge + wedges.of_vertex[primitive.indices[k]]);
    }
    if (!may_meet_others) return wedges;
    for (const EdgeUse& edge : edge_uses(by_point)) {
        if (edge.triangles == 1)
            points.is_on_rim[first_point + edge.low] = points.is_on_rim[first_point + edge.high] = true;
    }
    return wedges;
}

/// Rims that meet from different frames are a rounding apart; this puts them at one place.
void close_rims(Points& points) {
    Box bounds;
    std::vector<std::uint32_t> rim;
    std::vector<Vec3> places;
    for (std::uint32_t point = 0; point < points.place.size(); ++point) {
        bounds.extend(points.place[point]);
        if (!points.is_on_rim[point]) continue;
        rim.push_back(point);
        places.push_back(points.place[point]);
    }
    for (const auto& [first, second] :
         find_coincident(places, mapped(rim, points.piece), coincident_share * diagonal(bounds))) {
        points.place[rim[second]] = points.place[rim[first]];
    }
}

/// Centred, and one unit across.
Attribute unit_places(const Points& points) {
    Box bounds;
    for (const Vec3& place : points.place) bounds.extend(place);
    const double scale = diagonal(bounds) > 0 ? 1 / diagonal(bounds) : 1;
    Attribute places{{.width = 3}};
    places.values.reserve(3 * points.place.size());
    for (const Vec3& place : points.place) {
        for (const double value : Vec3((place - bounds.center()) * scale))
            places.values.push_back(static_cast<float>(value));
    }
    return places;
}

/// The simplifier joins whatever is at one position. That is right for the rims of two pieces, which are then kept
/// as a seam; any other points that coincide are nudged apart. Returns which points are on such a seam.
std::vector<bool> join_rims(const Points& points, Attribute& places) {
    const VertexClasses classes = classify_vertices(places);
    const Buckets coincident(classes.of_vertex, classes.first_vertex.size());
    std::vector<bool> is_seam(points.place.size());
    for (std::size_t place = 0; place < classes.first_vertex.size(); ++place) {
        if (coincident[place].size() == 1) continue;
        std::vector<std::uint32_t> joined;
        float nudge = 0;
        for (const std::uint32_t point : coincident[place]) {
            if (points.is_on_rim[point] && (joined.empty() || points.piece[joined.back()] != points.piece[point])) {
                joined.push_back(point);
            } else {
                nudge += 0x1p-23F;
                places.at(point)[0] += nudge;
            }
        }
        for (const std::uint32_t point : joined) is_seam[point] = joined.size() > 1;
    }
    return is_seam;
}

/// Scales each mesh about its own centre, but for one that is joined to another.
void magnify(const CombinedMesh& combined, const std::vector<double>& magnification, Points& points) {
    Attribute places = unit_places(points);
    const VertexClasses classes = classify_vertices(places);
    const auto mesh_of = [&](std::size_t point) { return combined.pieces[points.piece[point]].mesh; };
    std::vector<Box> bounds(magnification.size());
    std::vector<double> factor = magnification;
    for (std::size_t point = 0; point < points.place.size(); ++point) {
        bounds[mesh_of(point)].extend(points.place[point]);
        const std::uint32_t first = classes.first_vertex[classes.of_vertex[point]];
        if (mesh_of(first) != mesh_of(point) && points.is_on_rim[first] && points.is_on_rim[point]) {
            factor[mesh_of(first)] = factor[mesh_of(point)] = 1;
        }
    }
    for (std::size_t point = 0; point < points.place.size(); ++point) {
        const std::size_t mesh = mesh_of(point);
        if (factor[mesh] > 1)
            points.place[point] = bounds[mesh].center() + factor[mesh] * (points.place[point] - bounds[mesh].center());
    }
}

}  // namespace

CombinedMesh combine_meshes(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                            const std::vector<double>& magnification) {
    CombinedMesh combined;
    Points points;
    std::vector<VertexClasses> wedges;
    const bool has_several = meshes.size() > 1 || meshes.front().primitives.size() > 1;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        combined.first_vertex_of_mesh.push_back(static_cast<std::uint32_t>(combined.wedge_of_vertex.size()));
        for (std::size_t i = 0; i < meshes[mesh].primitives.size(); ++i) {
            const Primitive& primitive = meshes[mesh].primitives[i];
            combined.pieces.push_back({mesh, i, static_cast<std::uint32_t>(combined.wedge_of_vertex.size())});
            const bool simplified = instances[mesh].copies > 0 && primitive.topology == Topology::triangles;
            wedges.push_back(
                add_piece(primitive, instances[mesh].shapes.front(), simplified, has_several, combined, points));
        }
    }
    close_rims(points);
    if (std::ranges::max(magnification) > 1) magnify(combined, magnification, points);
    Box bounds;
    for (const Vec3& place : points.place) bounds.extend(place);
    combined.unit_m = diagonal(bounds) > 0 ? diagonal(bounds) : 1;
    Attribute places = unit_places(points);
    const std::vector<bool> is_seam = join_rims(points, places);
    for (const std::uint32_t point : combined.point) {
        combined.position.emplace_back(places.at(point).data());
        combined.flags.push_back(is_seam[point] ? meshopt_SimplifyVertex_Protect : 0);
    }

    const AttributeLayout layout = choose_attributes(meshes);
    combined.attribute_count = layout.count;
    combined.shading_attribute_count = layout.look_count;
    for (std::size_t i = 0; i < combined.pieces.size(); ++i) {
        const CombinedMesh::Piece& piece = combined.pieces[i];
        append_weighted_attributes(layout, meshes[piece.mesh].primitives[piece.primitive], wedges[i],
                                   instances[piece.mesh].stretch / combined.unit_m, combined.attributes);
    }
    combined.chart = connected_pieces(combined.indices, 3, combined.point.size());
    combined.vertices_of_wedge = Buckets(combined.wedge_of_vertex, combined.point.size());
    combined.wedges_of_point = Buckets(combined.point, points.place.size());
    combined.corners_of_wedge = Buckets(combined.indices, combined.point.size());
    return combined;
}

}  // namespace shipshape
