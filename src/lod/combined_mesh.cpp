#include "lod/combined_mesh.h"

#include <algorithm>

#include "geometry/coincident.h"
#include "geometry/weld.h"

namespace shipshape {
namespace {

struct PointList {
    std::vector<Vec3> places;
    std::vector<std::uint32_t> pieces;
    std::vector<bool> is_on_rim;
};

/// For each vertex, the first at its point that has the same normal, or nearly.
std::vector<std::uint32_t> find_normal_owners(const VertexClasses& points, std::span<const Float4> normals) {
    constexpr float same_cosine = 0.9995F;
    constexpr std::size_t most_tried = 16;
    const Buckets vertices(points.of_vertex, points.first_vertex.size());
    std::vector<std::uint32_t> owners(normals.size());
    for (std::uint32_t vertex = 0; vertex < owners.size(); ++vertex) {
        const std::span<const std::uint32_t> others = vertices[points.of_vertex[vertex]];
        const Float4 own = normals[vertex];
        owners[vertex] = dot(own, own) == 0 ? others[0] : vertex;
        for (std::size_t i = 0; i < std::min(others.size(), most_tried) && others[i] < owners[vertex]; ++i) {
            if (dot(own, normals[others[i]]) > same_cosine) owners[vertex] = owners[others[i]];
        }
    }
    return owners;
}

void add_labels(const Primitive& primitive, std::vector<std::uint32_t>& labels) {
    std::vector<const Attribute*> whole_numbers;
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.name.starts_with('_') &&
            std::ranges::all_of(attribute.values, [](float value) { return value == std::floor(value); }))
            whole_numbers.push_back(&attribute);
    }
    const Stream nowhere{3, std::vector<float>(whole_numbers.empty() ? 0 : 3 * primitive.vertex_count())};
    const std::size_t end = labels.size() + primitive.vertex_count();
    if (!whole_numbers.empty())
        std::ranges::copy(classify_vertices(nowhere, whole_numbers).of_vertex, std::back_inserter(labels));
    labels.resize(end);
}

void add_vertices(const CombinedMesh::Piece& piece, const PosedInstance& rest, CombinedMesh& combined) {
    const Primitive& primitive = *piece.primitive;
    const Attribute* normals = find(primitive.attributes, "NORMAL");
    const Attribute* uvs = find(primitive.attributes, piece.uv_name);
    const Attribute* colors = find(primitive.attributes, "COLOR_0");
    Mat3 turn = normal_matrix(rest.frame.linear());
    for (std::size_t v = 0; v < primitive.vertex_count(); ++v) {
        if (normals != nullptr && !rest.joints->empty()) turn = normal_matrix(rest_frame_at(primitive, rest, v));
        combined.normals.push_back(normals == nullptr ? Float4{}
                                                      : to_lanes(Vec3((turn * normals->vec3(v)).normalized())));
        combined.uvs.push_back(uvs == nullptr ? std::array{0.0F, 0.0F} : std::array{uvs->at(v)[0], uvs->at(v)[1]});
        Float4& color = combined.colors.emplace_back(splat(1));
        for (std::size_t c = 0; colors != nullptr && c < std::min<std::size_t>(colors->width, 4); ++c)
            color[c] = colors->at(v)[c];
    }
    add_labels(primitive, combined.labels);
}

void add_piece(const MeshSet& set, std::size_t mesh, const Primitive& primitive, CombinedMesh& combined,
               PointList& points) {
    const PosedInstance& rest = set.instances[mesh].shapes.front();
    const Shading& shading = set.shadings[primitive.material + 1];
    const auto textured =
        std::ranges::find_if(shading.inputs, [](const MaterialInput& input) { return input.texture != nullptr; });
    const auto index = static_cast<std::uint32_t>(combined.pieces.size());
    const auto first_vertex = static_cast<std::uint32_t>(combined.point_of_vertex.size());
    const auto first_point = static_cast<std::uint32_t>(points.places.size());
    const CombinedMesh::Piece& piece = combined.pieces.emplace_back(
        mesh, &primitive, &shading, first_vertex, set.instances[mesh].copies, set.bound_shares[mesh],
        rest.frame.linear().determinant() < 0, find(primitive.attributes, "NORMAL") != nullptr,
        textured == shading.inputs.end() ? "TEXCOORD_0" : textured->uv_name, set.instances[mesh].is_moved,
        find(primitive.attributes, "TEXCOORD_1") != nullptr);
    add_vertices(piece, rest, combined);

    const VertexClasses own = classify_vertices(primitive.positions(), deforming_streams(primitive));
    std::vector<Vec3> placed;
    deform(primitive, rest.weights, *rest.joints, rest.frame, placed);
    for (const std::uint32_t vertex : own.first_vertex) points.places.push_back(placed[vertex]);
    for (const std::uint32_t point : own.of_vertex) combined.point_of_vertex.push_back(first_point + point);
    points.pieces.resize(points.places.size(), index);
    points.is_on_rim.resize(points.places.size());
    if (piece.copies == 0 || primitive.topology != Topology::triangles) return;

    const std::vector<std::uint32_t> normals =
        find_normal_owners(own, std::span(combined.normals).subspan(first_vertex));
    const VertexClasses wedges = classify_wedges(primitive);
    const std::vector<std::uint32_t> texturing = mapped(wedges.of_vertex, wedges.first_vertex);
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        LodFace face{.piece = index};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = primitive.indices[i + (piece.is_mirrored ? (3 - corner) % 3 : corner)];
            face.points[corner] = first_point + own.of_vertex[vertex];
            face.normals[corner] = first_vertex + normals[vertex];
            face.texturing[corner] = first_vertex + texturing[vertex];
        }
        const auto [a, b, c] = face.points;
        if (a != b && b != c && c != a) combined.faces.push_back(face);
    }
    for (const EdgeUse& edge : edge_uses(mapped(primitive.indices, own.of_vertex))) {
        if (edge.triangles == 1)
            points.is_on_rim[first_point + edge.low] = points.is_on_rim[first_point + edge.high] = true;
    }
}

/// Where the open edges of two pieces meet, their points become one. Where that closes the edge, it is a rim no more.
void join_rims(PointList& points, CombinedMesh& combined) {
    std::vector<std::uint32_t> rim;
    std::vector<Vec3> places;
    for (std::uint32_t point = 0; point < points.places.size(); ++point) {
        if (!points.is_on_rim[point]) continue;
        rim.push_back(point);
        places.push_back(points.places[point]);
    }
    std::vector<std::uint32_t> joined(points.places.size());
    std::iota(joined.begin(), joined.end(), 0);
    std::set<std::pair<std::uint32_t, std::uint32_t>> pieces_at_point;
    for (const auto& [first, second] :
         find_coincident(places, mapped(rim, points.pieces), coincident_share * combined.unit_m)) {
        const std::uint32_t point = joined[rim[first]];
        const std::uint32_t piece = points.pieces[rim[second]];
        if (piece != points.pieces[point] && pieces_at_point.emplace(point, piece).second) joined[rim[second]] = point;
    }
    if (pieces_at_point.empty()) return;
    combined.point_of_vertex = mapped(combined.point_of_vertex, joined);
    std::vector<std::uint32_t> indices;
    for (LodFace& face : combined.faces) {
        for (std::uint32_t& point : face.points) indices.push_back(point = joined[point]);
    }
    points.is_on_rim.assign(joined.size(), false);
    for (const EdgeUse& edge : edge_uses(indices)) {
        if (edge.triangles == 1) points.is_on_rim[edge.low] = points.is_on_rim[edge.high] = true;
    }
}

/// Poses that differ most come first. Morph targets may be many, so half of the lanes mix them all, with varied signs.
PosedInstance bending_pose(const Mesh& mesh, const MeshInstances& instances, std::size_t lane) {
    const PosedInstance& rest = instances.shapes.front();
    std::vector<const PosedInstance*> bends;
    for (const PosedInstance& shape : instances.shapes) {
        if (shape.joints != rest.joints) bends.push_back(&shape);
    }
    if (!bends.empty() && (mesh.morph_count() == 0 || lane < 2)) return *bends[lane % bends.size()];
    PosedInstance mixed = rest;
    mixed.weights.resize(mesh.morph_count());
    const std::size_t lanes = bends.empty() ? 4 : 2;
    for (std::size_t target = lane % lanes; target < mixed.weights.size(); target += lanes)
        mixed.weights[target] += (target / lanes) % 2 == 0 ? 1 : -1;
    return mixed;
}

void bend(const MeshSet& set, CombinedMesh& combined) {
    if (std::ranges::all_of(set.instances, [](const MeshInstances& mesh) { return mesh.shapes.size() == 1; })) return;
    combined.bent.resize(combined.positions.size());
    for (const CombinedMesh::Piece& piece : combined.pieces) {
        for (std::size_t lane = 0; lane < 4; ++lane) {
            const PosedInstance pose = bending_pose(set.meshes[piece.mesh], set.instances[piece.mesh], lane);
            std::vector<Vec3> placed;
            deform(*piece.primitive, pose.weights, *pose.joints, pose.frame, placed);
            for (std::size_t v = 0; v < placed.size(); ++v) {
                const std::uint32_t point = combined.point_of_vertex[piece.first_vertex + v];
                const Float4 at = to_lanes(Vec3((placed[v] - combined.center) / combined.unit_m));
                combined.bent[point].x[lane] = at[0];
                combined.bent[point].y[lane] = at[1];
                combined.bent[point].z[lane] = at[2];
            }
        }
    }
}

}  // namespace

std::optional<std::uint32_t> CombinedMesh::vertex_at(std::uint32_t point, std::uint32_t piece) const {
    const std::span<const std::uint32_t> vertices = vertices_of_point[point];
    const auto found = std::ranges::lower_bound(vertices, pieces[piece].first_vertex);
    const bool is_own =
        found != vertices.end() && (piece + 1 == pieces.size() || *found < pieces[piece + 1].first_vertex);
    return is_own ? std::optional(*found) : std::nullopt;
}

Mat3 rest_frame_at(const Primitive& primitive, const PosedInstance& rest, std::size_t vertex) {
    if (rest.joints->empty()) return rest.frame.linear();
    Mat3 frame = Mat3::Zero();
    for (const InfluenceSet& set : influence_sets(primitive)) {
        for (std::size_t i = 4 * vertex; i < 4 * (vertex + 1); ++i) {
            if (const double weight = set.weights->values[i]; weight > 0)
                frame += weight * (*rest.joints)[static_cast<std::size_t>(set.joints->values[i])].linear();
        }
    }
    return frame.isZero(0) ? Mat3(rest.frame.linear()) : frame;
}

CombinedMesh combine_meshes(const MeshSet& set, bool locks_border) {
    CombinedMesh combined;
    PointList points;
    for (std::size_t mesh = 0; mesh < set.meshes.size(); ++mesh) {
        for (const Primitive& primitive : set.meshes[mesh].primitives)
            add_piece(set, mesh, primitive, combined, points);
    }
    Box bounds;
    for (const Vec3& place : points.places) bounds.extend(place);
    if (diagonal(bounds) > 0) {
        combined.center = bounds.center();
        combined.unit_m = diagonal(bounds);
    }
    join_rims(points, combined);
    for (const Vec3& place : points.places)
        combined.positions.push_back(to_lanes(Vec3((place - combined.center) / combined.unit_m)));
    combined.is_locked = locks_border ? points.is_on_rim : std::vector<bool>(points.places.size());
    combined.vertices_of_point = Buckets(combined.point_of_vertex, points.places.size());
    std::vector<std::uint32_t> texturing;
    for (const LodFace& face : combined.faces)
        texturing.insert(texturing.end(), face.texturing.begin(), face.texturing.end());
    combined.charts = connected_pieces(texturing, 3, combined.point_of_vertex.size());
    bend(set, combined);
    return combined;
}

}  // namespace shipshape
