#pragma once

#include <deque>

#include "rebake/bake.h"
#include "texture/islands.h"

namespace shipshape {

/// A simplified model with new UVs, and materials that read new images.
struct RebakedModel {
    struct Map {
        std::size_t atlas = 0;
        const MapPlan* plan = nullptr;
        int image = 0;  ///< It has no bytes yet.
    };

    Model model;
    std::vector<Map> maps;
    std::vector<int> sides;            ///< For each atlas, the size that its gutters suit.
    std::vector<UvTriangles> islands;  ///< For each atlas.
};

/// Gives a model's LODs new UVs and maps. Its arguments must outlive it, and any thread may call it.
class Rebaker {
public:
    /// `shadings` are for no material, and then for each.
    Rebaker(const Model& source, std::span<const AtlasPlan> atlases, const std::vector<MeshInstances>& instances,
            const std::vector<Shading>& shadings);

    /// Triangles keep their order. With `shares_side`, the atlases together have about as many texels as one of `side`.
    [[nodiscard]] RebakedModel unwrap(std::vector<Mesh> meshes, int side, bool shares_side) const;

    /// Its maps, with `samples_across` texels for each one of their atlas's side.
    [[nodiscard]] std::vector<BakedMap> bake(const RebakedModel& lod, int samples_across, double reach_m) const;

private:
    struct Member {
        std::size_t mesh;
        std::size_t primitive;
        const RestSurface* source;
    };

    UvTriangles unwrap_atlas(std::size_t atlas, int side, Model& model) const;

    const Model& source_;
    std::span<const AtlasPlan> atlases_;
    const std::vector<MeshInstances>& instances_;
    const std::vector<Shading>& shadings_;
    std::deque<RestSurface> surfaces_;
    std::vector<std::vector<Member>> members_;  ///< For each atlas.
    std::vector<double> areas_m2_;
};

}  // namespace shipshape
