#include "segment/detach.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "edit/move_pivot.h"
#include "segment/seams.h"

namespace shipshape {
namespace {

constexpr int hull_owner = -1;

/// What one limb, or the hull, has of one node's mesh: all the vertices, and its own triangles.
using Shares = std::map<std::pair<int, int>, Mesh>;

class Detacher {
public:
    Detacher(Model& model, const Cuttable& cuttable, const std::vector<PartFaces>& limbs)
        : model_(model),
          cuttable_(cuttable),
          rest_(rest_world_pose(model)),
          owners_(cuttable.adjacency.size(), hull_owner) {
        for (int limb = 0; limb < std::ssize(limbs); ++limb) {
            for (const std::uint32_t face : limbs[limb].faces) owners_[face] = limb;
        }
        for (std::uint32_t face = 0; face < owners_.size(); ++face) {
            const FaceSource& source = cuttable.sources[face];
            const auto corners = original(face).indices.begin() + (std::ptrdiff_t{3} * source.triangle);
            std::vector<std::uint32_t>& indices = share(face).indices;
            indices.insert(indices.end(), corners, corners + 3);
        }
    }

    void cap(const Seam& seam) {
        for (const Triangle& triangle : cap_triangles(cuttable_.adjacency, seam)) {
            const SeamEdge& seam_edge = seam.edges[triangle[0]];
            add_cap(seam, {triangle[0], triangle[2], triangle[1]}, seam_edge.inside, -seam.normal);
            if (owners_[seam_edge.outside] == hull_owner) add_cap(seam, triangle, seam_edge.outside, seam.normal);
        }
    }

    /// Takes the shares of the nodes that were cut, by owner and node, with only the vertices that they use.
    Shares take_shares() {
        std::vector<bool> is_cut(model_.nodes.size());
        for (const auto& [key, mesh] : shares_) is_cut[key.second] = is_cut[key.second] || key.first != hull_owner;
        for (const int node : capped_) is_cut[node] = true;
        for (int node = 0; node < std::ssize(is_cut); ++node) {
            if (is_cut[node]) share(hull_owner, node);
        }
        std::erase_if(shares_, [&](const auto& entry) { return !is_cut[entry.first.second]; });
        for (auto& [key, mesh] : shares_) {
            std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
            for (Primitive& primitive : mesh.primitives) drop_unused_vertices(primitive);
        }
        return std::move(shares_);
    }

private:
    static void drop_unused_vertices(Primitive& primitive) {
        std::vector<std::uint32_t> used = primitive.indices;
        std::ranges::sort(used);
        used.erase(std::ranges::unique(used).begin(), used.end());
        for (std::uint32_t& index : primitive.indices)
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
        keep_vertices(primitive, used);
    }

    [[nodiscard]] const Primitive& original(std::uint32_t face) const {
        const FaceSource& source = cuttable_.sources[face];
        return model_.meshes[model_.nodes[source.node].mesh].primitives[source.primitive];
    }

    /// Lines and points stay with the hull.
    Mesh& share(int owner, int node) {
        const auto [entry, is_new] = shares_.try_emplace({owner, node}, model_.meshes[model_.nodes[node].mesh]);
        for (std::size_t p = 0; is_new && p < entry->second.primitives.size(); ++p) {
            Primitive& primitive = entry->second.primitives[p];
            if (owner != hull_owner || primitive.topology == Topology::triangles) primitive.indices.clear();
        }
        return entry->second;
    }

    Primitive& share(std::uint32_t face) {
        const FaceSource& source = cuttable_.sources[face];
        return share(owners_[face], source.node).primitives[source.primitive];
    }

    /// The vertex of a face that is at a point of the mesh.
    [[nodiscard]] std::optional<std::uint32_t> vertex_at(std::uint32_t face, std::uint32_t point) const {
        const Triangle& triangle = cuttable_.adjacency.surface.triangles[face];
        const FaceSource& source = cuttable_.sources[face];
        const auto corner = static_cast<std::size_t>(std::ranges::find(triangle, point) - triangle.begin());
        if (corner == 3) return std::nullopt;
        return original(face)
            .indices[(std::size_t{3} * source.triangle) + (source.is_mirrored ? (3 - corner) % 3 : corner)];
    }

    /// In the space of `donor`'s mesh; bit for bit that of the rim, where the rim is in the same mesh.
    [[nodiscard]] Vec3 corner_position(const Seam& seam, std::uint32_t corner, std::uint32_t donor) const {
        const int node = cuttable_.sources[donor].node;
        if (corner == cap_center) return rest_.world[node].inverse() * seam.center;
        const SeamEdge& seam_edge = seam.edges[std::min<std::size_t>(corner, seam.edges.size() - 1)];
        for (const std::uint32_t face : {donor, seam_edge.inside, seam_edge.outside}) {
            const std::optional<std::uint32_t> vertex = vertex_at(face, seam.point(corner));
            if (vertex && cuttable_.sources[face].node == node) return original(face).positions().vec3(*vertex);
        }
        return rest_.world[node].inverse() * cuttable_.adjacency.surface.points[seam.point(corner)];
    }

    /// A cap triangle shows only texels of the one rim face that is its donor, so none from elsewhere in an atlas.
    void add_cap(const Seam& seam, Triangle corners, std::uint32_t donor, const Vec3& normal_in_model) {
        const FaceSource& source = cuttable_.sources[donor];
        const Vec3 normal = (rest_.world[source.node].linear().transpose() * normal_in_model).normalized();
        const std::uint32_t* own = &original(donor).indices[std::size_t{3} * source.triangle];
        Primitive& primitive = share(donor);
        capped_.push_back(source.node);
        if (source.is_mirrored) std::swap(corners[1], corners[2]);
        for (const std::uint32_t corner : corners) {
            const std::optional<std::uint32_t> on_rim =
                corner == cap_center ? std::nullopt : vertex_at(donor, seam.point(corner));
            const auto added = static_cast<std::uint32_t>(primitive.vertex_count());
            for (Attribute* stream : all_streams(primitive)) {
                const bool is_blended = stream->name.starts_with("TEXCOORD_") || stream->name.starts_with("COLOR_");
                for (std::size_t i = 0; i < stream->width; ++i) {
                    const auto value = [&](std::uint32_t vertex) { return stream->at(vertex)[i]; };
                    stream->values.push_back(!on_rim && is_blended ? (value(own[0]) + value(own[1]) + value(own[2])) / 3
                                                                   : value(on_rim.value_or(own[0])));
                }
            }
            set(primitive, "POSITION", added, corner_position(seam, corner, donor));
            if (normal.norm() > 0.5) {
                set(primitive, "NORMAL", added, normal);
                set(primitive, "TANGENT", added, normal.unitOrthogonal());
            }
            primitive.indices.push_back(added);
        }
    }

    static void set(Primitive& primitive, std::string_view name, std::uint32_t vertex, const Vec3& value) {
        if (Attribute* attribute = find(primitive.attributes, name))
            Eigen::Map<Eigen::Vector3f>(attribute->at(vertex).data()) = value.cast<float>();
    }

    const Model& model_;
    const Cuttable& cuttable_;
    WorldPose rest_;
    std::vector<int> owners_;
    Shares shares_;
    std::vector<int> capped_;
};

/// The node that a pivot hangs from: the one that held its faces, or the nearest above that does not stretch it.
int pivot_parent(const Model& model, const WorldPose& rest, int node) {
    for (; node >= 0; node = model.nodes[node].parent) {
        const Mat3 squares = rest.world[node].linear().transpose() * rest.world[node].linear();
        if (squares.isApprox(squares(0, 0) * Mat3::Identity(), 1e-5)) break;
    }
    return node;
}

int add_pivot(Model& model, const WorldPose& rest, const PartFaces& limb, int holder) {
    const int parent = pivot_parent(model, rest, holder);
    const Affine to_parent = parent < 0 ? Affine::Identity() : rest.world[parent].inverse();
    const Trs place{to_parent * limb.axis.origin,
                    shortest_turn(limb.joint.axis, (to_parent.linear() * limb.axis.direction).normalized())};
    const int pivot = add_node(model, {.name = limb.name, .rest = place}, parent);
    if (parent < 0 && !model.scenes.empty()) model.scenes[std::max(model.scene, 0)].roots.push_back(pivot);
    return pivot;
}

/// A piece of a morphed mesh goes on being morphed.
void copy_morph_tracks(Model& model, int from, int to) {
    for (Clip& clip : model.clips) {
        for (std::size_t i = clip.tracks.size(); i-- > 0;) {
            if (clip.tracks[i].node != from || clip.tracks[i].channel != Channel::weights) continue;
            clip.tracks.push_back(clip.tracks[i]);
            clip.tracks.back().node = to;
        }
    }
}

}  // namespace

std::vector<int> detach(Model& model, const Cuttable& cuttable, const std::vector<PartFaces>& limbs) {
    const WorldPose rest = rest_world_pose(model);
    Detacher detacher(model, cuttable, limbs);
    for (const PartFaces& limb : limbs) {
        for (const Seam& seam : find_seams(cuttable.adjacency, limb.faces)) detacher.cap(seam);
    }
    std::vector<int> pivots;
    pivots.reserve(limbs.size());
    for (const PartFaces& limb : limbs)
        pivots.push_back(add_pivot(model, rest, limb, cuttable.sources[limb.faces[0]].node));

    const WorldPose with_pivots = rest_world_pose(model);
    std::vector<int> emptied;
    std::vector<int> spare_meshes;
    const auto store = [&](Mesh mesh) {
        if (spare_meshes.empty()) {
            spare_meshes.push_back(static_cast<int>(model.meshes.size()));
            model.meshes.emplace_back();
        }
        const int slot = spare_meshes.back();
        spare_meshes.pop_back();
        model.meshes[slot] = std::move(mesh);
        return slot;
    };
    // The hull's shares come first, and each takes its node's own slot unless other nodes draw that too.
    for (auto& [key, mesh] : detacher.take_shares()) {
        const auto [owner, node] = key;
        if (owner == hull_owner) {
            const int slot = std::exchange(model.nodes[node].mesh, -1);
            if (std::ranges::find(model.nodes, slot, &Node::mesh) == model.nodes.end()) spare_meshes.push_back(slot);
            if (mesh.primitives.empty()) emptied.push_back(node);
            if (!mesh.primitives.empty()) model.nodes[node].mesh = store(std::move(mesh));
            continue;
        }
        const std::size_t siblings = model.nodes[pivots[owner]].children.size();
        mesh.name = fmt::format("{}{}{}", mesh_child_prefix, limbs[owner].name,
                                siblings == 0 ? "" : fmt::format("_{}", siblings + 1));
        Node holder{.name = mesh.name, .weights = model.nodes[node].weights};
        holder.mesh = store(std::move(mesh));
        const int child = add_node(model, std::move(holder), pivots[owner]);
        set_rest(model, child, with_pivots.world[pivots[owner]].inverse() * rest.world[node]);
        copy_morph_tracks(model, node, child);
    }
    for (const int node : emptied) {
        model.nodes[node].weights.clear();
        for (Clip& clip : model.clips) {
            std::erase_if(clip.tracks,
                          [&](const Track& track) { return track.node == node && track.channel == Channel::weights; });
        }
    }
    return pivots;
}

}  // namespace shipshape
