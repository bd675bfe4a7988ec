#include "rebake/rebaker.h"

#include <numeric>

#include "geometry/tangents.h"
#include "geometry/unwrap.h"
#include "geometry/weld.h"
#include "model/grid.h"
#include "platform/threads.h"
#include "rebake/materials.h"

namespace shipshape {
namespace {

constexpr int smallest_side = 32;
constexpr double uv_steps_per_texel = 8;

/// A larger map would have no more detail.
int useful_side(const Model& source, const AtlasPlan& plan) {
    int side = 0;
    for (const MapPlan& map : plan.maps) {
        if (map.source_image < 0 || plan.is_tinted) return std::numeric_limits<int>::max();
        const ImageHeader header = read_image_header(source.images[map.source_image].bytes.view());
        side = std::max({side, 2 * header.width, 2 * header.height});
    }
    return side;
}

/// In place of its old UVs, tangents and colours. `uvs` are for each corner.
void set_uvs(Primitive& primitive, std::span<const Eigen::Vector2f> uvs, int side, bool needs_tangents) {
    const auto is_old = [](const Attribute& stream) {
        return stream.name == "TEXCOORD_0" || stream.name == "TANGENT" || stream.name == "COLOR_0";
    };
    std::erase_if(primitive.attributes, is_old);
    for (Attributes& morph : primitive.morphs) std::erase_if(morph, is_old);
    keep_vertices(primitive, std::vector(primitive.indices));
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    Stream stream{2};
    for (const Eigen::Vector2f& uv : uvs) stream.values.insert(stream.values.end(), {uv.x(), uv.y()});
    snap_to_grid(stream, grid_exponent(1 / (uv_steps_per_texel * side)));
    add_attribute(primitive, std::move(stream), "TEXCOORD_0");
    if (needs_tangents) {
        Stream tangents = find_tangents(primitive);
        tangents.storage = find(primitive.attributes, "NORMAL")->storage;
        add_attribute(primitive, std::move(tangents), "TANGENT");
    }
    weld(primitive);
}

}  // namespace

Rebaker::Rebaker(const Model& source, std::span<const AtlasPlan> atlases, const std::vector<MeshInstances>& instances,
                 const std::vector<Shading>& shadings)
    : source_(source),
      atlases_(atlases),
      instances_(instances),
      shadings_(shadings),
      members_(atlases.size()),
      areas_m2_(atlases.size()) {
    std::map<int, std::size_t> atlas_of_material;
    for (std::size_t atlas = 0; atlas < atlases.size(); ++atlas) {
        for (const int material : atlases[atlas].materials) atlas_of_material[material] = atlas;
    }
    for (std::size_t mesh = 0; mesh < source.meshes.size(); ++mesh) {
        const std::vector<Primitive>& primitives = source.meshes[mesh].primitives;
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const auto found = atlas_of_material.find(primitives[i].material);
            if (found == atlas_of_material.end()) continue;
            const RestSurface& rest = surfaces_.emplace_back(primitives[i], instances[mesh].shapes.front());
            members_[found->second].push_back({mesh, i, &rest});
            for (std::size_t triangle = 0; triangle < rest.facings.size(); ++triangle)
                areas_m2_[found->second] += rest.surface.area_normal(triangle).norm() / 2;
        }
    }
}

UvTriangles Rebaker::unwrap_atlas(std::size_t atlas, int side, Model& model) const {
    Surface all;
    for (const Member& member : members_[atlas]) {
        const Primitive& primitive = model.meshes[member.mesh].primitives[member.primitive];
        Surface own = RestSurface(primitive, instances_[member.mesh].shapes.front()).surface;
        const VertexClasses points = classify_vertices(primitive.positions());
        for (Triangle& triangle : own.triangles) {
            for (std::uint32_t& vertex : triangle) vertex = points.first_vertex[points.of_vertex[vertex]];
        }
        // xatlas would join what touches, and meshes that lie on one another until they move have no flat layout.
        const double gap_m = std::sqrt(areas_m2_[atlas]) * 1e-4 * static_cast<double>(&member - members_[atlas].data());
        for (Vec3& point : own.points) point.x() += gap_m;
        append_surface(all, own);
    }
    const std::vector<Eigen::Vector2f> uvs = shipshape::unwrap(all, side);
    const bool needs_tangents = std::ranges::any_of(
        atlases_[atlas].maps, [](const MapPlan& map) { return map.use.role == TextureRole::normal; });
    UvTriangles islands;
    for (const Member& member : members_[atlas]) {
        Primitive& primitive = model.meshes[member.mesh].primitives[member.primitive];
        set_uvs(primitive, std::span(uvs).subspan(3 * islands.size(), primitive.indices.size()), side, needs_tangents);
        add_uv_triangles(primitive, {}, islands);
    }
    return islands;
}

RebakedModel Rebaker::unwrap(std::vector<Mesh> meshes, int side, bool shares_side) const {
    RebakedModel lod{with_content(source_, std::move(meshes), {})};
    const double total_m2 = std::accumulate(areas_m2_.begin(), areas_m2_.end(), 0.0);
    for (std::size_t atlas = 0; atlas < atlases_.size(); ++atlas) {
        int own = side;
        for (double share = 0.25; shares_side && own >= 2 * smallest_side && own % 8 == 0; share /= 4) {
            if (areas_m2_[atlas] > share * total_m2 && own <= useful_side(source_, atlases_[atlas])) break;
            own /= 2;
        }
        lod.sides.push_back(own);
        const int first_image = static_cast<int>(lod.model.images.size());
        add_baked_maps(lod.model, atlases_[atlas]);
        for (int map = 0; map < std::ssize(atlases_[atlas].maps); ++map)
            lod.maps.push_back({atlas, &atlases_[atlas].maps[map], first_image + map});
    }
    lod.islands.resize(atlases_.size());
    parallel_for(atlases_.size(),
                 [&](std::size_t atlas) { lod.islands[atlas] = unwrap_atlas(atlas, lod.sides[atlas], lod.model); });
    return lod;
}

std::vector<BakedMap> Rebaker::bake(const RebakedModel& lod, int samples_across, double reach_m) const {
    std::vector<BakedMap> maps;
    for (std::size_t atlas = 0; atlas < atlases_.size(); ++atlas) {
        std::deque<RestSurface> surfaces;
        std::vector<BakedPrimitive> primitives;
        for (const auto& [mesh, primitive, source] : members_[atlas]) {
            primitives.push_back(
                {surfaces.emplace_back(lod.model.meshes[mesh].primitives[primitive], instances_[mesh].shapes.front()),
                 *source, shadings_[source->primitive.material + 1]});
        }
        std::ranges::move(bake_maps(atlases_[atlas], primitives, lod.sides[atlas], samples_across, reach_m),
                          std::back_inserter(maps));
    }
    return maps;
}

}  // namespace shipshape
