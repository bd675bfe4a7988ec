#include "lod/extract.h"

#include "model/grid.h"

namespace shipshape {
namespace {

/// The three vertices of the combined mesh that a new one is made from.
struct VertexSources {
    std::vector<std::uint32_t> shape;
    std::vector<std::uint32_t> normal;
    std::vector<std::uint32_t> texturing;
};

Attributes picked(const Attributes& streams, const VertexSources& sources) {
    Attributes result;
    for (const Attribute& stream : streams) {
        const std::string& name = stream.name;
        const bool is_shape = name == "POSITION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
        result.push_back({gathered(stream, is_shape           ? sources.shape
                                           : name == "NORMAL" ? sources.normal
                                                              : sources.texturing),
                          name});
    }
    return result;
}

void set_rounded(Attribute& stream, std::size_t vertex, const Vec3& value) {
    for (std::size_t i = 0; i < std::min<std::size_t>(stream.width, 3); ++i) {
        const auto exact = static_cast<float>(value[static_cast<int>(i)]);
        const double step = stream.storage == Storage::grid      ? std::ldexp(1.0, stream.precision)
                            : stream.storage == Storage::unorm8  ? 1.0 / 255
                            : stream.storage == Storage::unorm16 ? 1.0 / 65535
                                                                 : 0;
        stream.at(vertex)[i] = step > 0 ? snapped(exact, step) : exact;
    }
}

void apply_fit(const CombinedMesh& combined, const CombinedMesh::Piece& piece, const PosedInstance& rest,
               const VertexSources& sources, const FittedValues& values, Primitive& primitive) {
    Attribute& positions = *find(primitive.attributes, "POSITION");
    Attribute* normals = find(primitive.attributes, "NORMAL");
    Attribute* tangents = find(primitive.attributes, "TANGENT");
    Attribute* uvs = find(primitive.attributes, piece.uv_name);
    Attribute* colors = find(primitive.attributes, "COLOR_0");
    for (std::size_t v = 0; v < positions.count(); ++v) {
        const std::uint32_t point = combined.point_of_vertex[piece.first_vertex + sources.shape[v]];
        const std::uint32_t normal = piece.first_vertex + sources.normal[v];
        const std::uint32_t texturing = piece.first_vertex + sources.texturing[v];
        const Mat3 frame = rest_frame_at(*piece.primitive, rest, sources.shape[v]);
        if (std::abs(frame.determinant()) > 1e-4 * std::pow(frame.norm(), 3)) {
            const Vec3 moved = to_vec3(values.positions[point] - combined.positions[point]) * combined.unit_m;
            if (!moved.isZero(0)) set_rounded(positions, v, positions.vec3(v) + (frame.inverse() * moved));
            // A flat face whose normal all but holds keeps it, and so stays flat and compresses well.
            if (normals != nullptr && dot(values.normals[normal], combined.normals[normal]) < 0.9997F)
                set_rounded(*normals, v, (frame.transpose() * to_vec3(values.normals[normal])).normalized());
        }
        if (normals != nullptr && tangents != nullptr) {
            // At a hard edge with no UV seam, the tangent goes with the normal.
            const std::span<const float> with_normal =
                find(piece.primitive->attributes, "TANGENT")->at(sources.normal[v]);
            if (combined.uvs[normal] == combined.uvs[texturing] && with_normal[3] == tangents->at(v)[3])
                std::ranges::copy(with_normal, tangents->at(v).begin());
            const Vec3 tangent = tangents->vec3(v) - (normals->vec3(v) * normals->vec3(v).dot(tangents->vec3(v)));
            if (tangent.norm() > 0.1 && tangent.norm() < 0.9997) set_rounded(*tangents, v, tangent.normalized());
        }
        if (uvs != nullptr && !piece.has_other_uvs && values.uvs[texturing] != combined.uvs[texturing])
            set_rounded(*uvs, v, Vec3(values.uvs[texturing][0], values.uvs[texturing][1], 0));
        const Float4 change = values.colors[texturing] - combined.colors[texturing];
        if (colors != nullptr && dot(change, change) > 1e-9F)
            set_rounded(*colors, v, to_vec3(values.colors[texturing]));
    }
}

Primitive extract_piece(const CombinedMesh& combined, std::uint32_t index, const PosedInstance& rest,
                        const CollapsedFaces& state, std::span<const std::uint32_t> faces, const FittedValues& values,
                        bool is_rebaked, std::vector<std::uint32_t>& shape) {
    const CombinedMesh::Piece& piece = combined.pieces[index];
    Primitive result{.material = piece.primitive->material, .carried = piece.primitive->carried};
    VertexSources sources;
    // For each texturing, the new vertices that have it, as a list through `earlier`.
    std::vector<std::uint32_t> latest(piece.primitive->vertex_count(), no_face);
    std::vector<std::uint32_t> earlier;
    for (const std::uint32_t face_index : faces) {
        const LodFace& face = state.faces[face_index];
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t corner = piece.is_mirrored ? (3 - i) % 3 : i;
            const std::uint32_t texturing =
                (is_rebaked ? *combined.vertex_at(face.points[corner], index) : face.texturing[corner]) -
                piece.first_vertex;
            const std::uint32_t normal = face.normals[corner] - piece.first_vertex;
            const auto has_normal = [&](std::uint32_t vertex) {
                return sources.normal[vertex] == normal ||
                       dot(values.normals[piece.first_vertex + sources.normal[vertex]],
                           values.normals[face.normals[corner]]) > 0.998F;
            };
            std::uint32_t vertex = latest[texturing];
            for (int tried = 0; vertex != no_face && !has_normal(vertex); ++tried)
                vertex = tried < 16 ? earlier[vertex] : no_face;
            if (vertex == no_face) {
                vertex = static_cast<std::uint32_t>(earlier.size());
                earlier.push_back(std::exchange(latest[texturing], vertex));
                sources.shape.push_back(*combined.vertex_at(face.points[corner], index) - piece.first_vertex);
                sources.normal.push_back(normal);
                sources.texturing.push_back(texturing);
            }
            result.indices.push_back(vertex);
        }
    }
    result.attributes = picked(piece.primitive->attributes, sources);
    for (const Attributes& morph : piece.primitive->morphs) result.morphs.push_back(picked(morph, sources));
    apply_fit(combined, piece, rest, sources, values, result);
    shape = std::move(sources.shape);
    return result;
}

}  // namespace

ExtractedMeshes extract_meshes(const MeshSet& set, const CombinedMesh& combined, const CollapsedFaces& state,
                               const FittedValues& values, const RebakedPieces& is_rebaked) {
    std::vector<std::vector<std::uint32_t>> faces_of_piece(combined.pieces.size());
    ExtractedMeshes result{.is_reshaped = std::vector<bool>(set.meshes.size())};
    for (std::uint32_t face = 0; face < state.faces.size(); ++face) {
        const std::uint32_t own = state.faces[face].piece;
        if (!state.is_removed[face]) faces_of_piece[own].push_back(face);
        if (state.last_collapse[face] != no_collapse) result.is_reshaped[combined.pieces[own].mesh] = true;
    }
    std::uint32_t piece = 0;
    for (std::size_t index = 0; index < set.meshes.size(); ++index) {
        const Mesh& source = set.meshes[index];
        Mesh& mesh = result.meshes.emplace_back(source.name, std::vector<Primitive>(), source.weights,
                                                source.morph_names, source.carried);
        std::vector<std::uint32_t>& faces = result.faces.emplace_back();
        std::vector<std::uint32_t>& origins = result.origins.emplace_back();
        std::uint32_t first_vertex = 0;
        for (const Primitive& primitive : source.primitives) {
            const std::vector<std::uint32_t>& own = faces_of_piece[piece];
            std::vector<std::uint32_t> shape;
            if (own.empty()) {
                mesh.primitives.push_back(primitive);
                faces.resize(faces.size() + (primitive.indices.size() / static_cast<std::size_t>(primitive.topology)),
                             no_face);
                shape.resize(primitive.vertex_count());
                std::iota(shape.begin(), shape.end(), 0);
            } else {
                mesh.primitives.push_back(extract_piece(combined, piece, set.instances[index].shapes.front(), state,
                                                        own, values, is_rebaked[piece], shape));
                faces.insert(faces.end(), own.begin(), own.end());
            }
            for (const std::uint32_t vertex : shape) origins.push_back(first_vertex + vertex);
            first_vertex += primitive.vertex_count();
            ++piece;
        }
        result.triangles += set.instances[index].copies * triangle_count(mesh);
    }
    return result;
}

std::vector<bool> find_immovable(const CombinedMesh& combined) {
    std::vector<bool> is_immovable = combined.is_locked;
    std::vector<std::size_t> mesh_of_point(is_immovable.size(), SIZE_MAX);
    for (const CombinedMesh::Piece& piece : combined.pieces) {
        const Attribute& positions = piece.primitive->positions();
        const double step = std::ldexp(1.0, positions.precision);
        for (std::size_t v = 0; v < positions.count(); ++v) {
            const std::uint32_t point = combined.point_of_vertex[piece.first_vertex + v];
            const std::size_t other = std::exchange(mesh_of_point[point], piece.mesh);
            const bool is_fine =
                positions.storage == Storage::grid &&
                std::ranges::any_of(positions.at(v), [&](float value) { return snapped(value, step) != value; });
            if (is_fine || piece.has_other_uvs || (other != SIZE_MAX && other != piece.mesh))
                is_immovable[point] = true;
        }
    }
    return is_immovable;
}

}  // namespace shipshape
