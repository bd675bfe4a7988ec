#pragma once

#include "lod/samples.h"

namespace shipshape {

/// Summed squared distances to some planes, each with a weight (Garland and Heckbert 1997).
struct Quadric {
    std::array<double, 10> terms{};
    double weight = 0;

    void add_plane(Float4 normal, Float4 through, double plane_weight);
    Quadric& operator+=(const Quadric& other);
    [[nodiscard]] double at(Float4 point) const;
};

/// For each point, the lines round it that show in a picture: outlines, creases and colour borders. A line's weight is
/// its length, times how often it shows, times its squared contrast. Colour borders within a rebaked piece are free.
std::vector<Quadric> find_edge_quadrics(const CombinedMesh& mesh, const SampledSurface& surface,
                                        const RebakedPieces& is_rebaked);

}  // namespace shipshape
