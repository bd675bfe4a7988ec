#include "support/sightings.h"

#include "geometry/bvh.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

Rgba texel_seen(const Pixels& pixels, const Primitive& primitive, std::size_t triangle, Float4 weights) {
    if (pixels.width == 0) return {};
    const auto along = [&](std::size_t axis, int side) {
        float uv = 0;
        for (std::size_t i = 0; i < 3; ++i)
            uv +=
                weights[i] * find(primitive.attributes, "TEXCOORD_0")->at(primitive.indices[(3 * triangle) + i])[axis];
        return std::clamp(static_cast<int>(uv * static_cast<float>(side)), 0, side - 1);
    };
    return texel_at(pixels, along(0, pixels.width), along(1, pixels.height));
}

}  // namespace

std::vector<Sighting> look_along(const Model& model, const Vec3& direction, const Vec3& middle, double width_m,
                                 int rays_across) {
    std::vector<std::pair<const Primitive*, std::size_t>> owners;
    for (const Node& node : model.nodes) {
        if (node.mesh < 0) continue;
        for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
            for (std::size_t i = 0; i < primitive.triangle_count(); ++i) owners.emplace_back(&primitive, i);
        }
    }
    std::vector<Pixels> maps(1);
    for (const Material& material : model.materials) {
        const TextureSlot* slot = material.slot(SlotKind::base_color);
        maps.push_back(slot == nullptr ? Pixels()
                                       : decode_image(model.images[model.textures[slot->texture].image].bytes.view()));
    }
    const Surface surface = drawn(model);
    const Bvh bvh(surface);
    const auto shows = [&](std::uint32_t triangle) {
        const int material = owners[triangle].first->material;
        return surface.area_normal(triangle).dot(direction) < 0 ||
               (material >= 0 && model.materials[material].is_double_sided);
    };
    const Vec3 right = direction.unitOrthogonal();
    const auto offset = [&](int step) { return (((step + 0.5) / rays_across) - 0.5) * width_m; };
    std::vector<Sighting> seen;
    for (int ray = 0; ray < rays_across * rays_across; ++ray) {
        const Vec3 from = middle + (offset(ray % rays_across) * right) +
                          (offset(ray / rays_across) * direction.cross(right)) - (10 * direction);
        const auto hit = bvh.first_crossing(from, direction, 20, shows);
        if (!hit) continue;
        const auto [primitive, triangle] = owners[hit->triangle];
        const Vec3 place = from + (hit->distance * direction);
        seen.push_back({primitive->material, place,
                        texel_seen(maps[primitive->material + 1], *primitive, triangle,
                                   weights_at(surface, hit->triangle, place))});
    }
    return seen;
}

}  // namespace shipshape::test
