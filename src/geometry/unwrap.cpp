#include "geometry/unwrap.h"

#include <memory>

#include <xatlas/xatlas.h>

namespace shipshape {
namespace {

/// The share of a texture that charts usually cover.
constexpr double usual_fill = 0.5;

/// xatlas makes an atlas of whatever size the charts need. Their scale is changed until that is about `side`.
void pack(xatlas::Atlas& atlas, int side) {
    constexpr int most_tries = 3;
    float scale = 1;
    for (int tries = 0; tries < most_tries; ++tries) {
        xatlas::PackCharts(&atlas, {.texelsPerUnit = scale});
        const float excess =
            std::sqrt(static_cast<float>(atlas.width) * static_cast<float>(atlas.height)) / static_cast<float>(side);
        if (excess < 1.12F) return;
        scale /= excess;
    }
}

}  // namespace

std::vector<Eigen::Vector2f> unwrap(const Surface& surface, int side) {
    std::vector<Eigen::Vector2f> uvs(3 * surface.triangles.size(), Eigen::Vector2f::Zero());
    double area = 0;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) area += surface.area_normal(i).norm() / 2;
    if (!(area > 0)) return uvs;

    // xatlas has absolute tolerances, so it is given a surface that is measured in texels.
    const double texels_per_m = side * std::sqrt(usual_fill / area);
    std::vector<Eigen::Vector3f> points;
    points.reserve(surface.points.size());
    for (const Vec3& point : surface.points)
        points.emplace_back(((point - surface.points.front()) * texels_per_m).cast<float>());
    const std::unique_ptr<xatlas::Atlas, decltype(&xatlas::Destroy)> atlas(xatlas::Create(), xatlas::Destroy);
    const xatlas::AddMeshError error =
        xatlas::AddMesh(atlas.get(), {.vertexPositionData = points.data(),
                                      .indexData = surface.triangles.data(),
                                      .vertexCount = static_cast<std::uint32_t>(points.size()),
                                      .vertexPositionStride = sizeof(Eigen::Vector3f),
                                      .indexCount = static_cast<std::uint32_t>(uvs.size()),
                                      .indexFormat = xatlas::IndexFormat::UInt32});
    if (error != xatlas::AddMeshError::Success) throw std::logic_error(xatlas::StringForEnum(error));
    // Gutters eat a small texture, so a few stretched charts do better than many true ones.
    xatlas::ComputeCharts(atlas.get(), {.straightnessWeight = 1, .maxCost = 10});
    pack(*atlas, side);
    if (atlas->width == 0 || atlas->height == 0) return uvs;

    const Eigen::Vector2f size(atlas->width, atlas->height);
    const xatlas::Mesh& mesh = atlas->meshes[0];
    for (std::size_t corner = 0; corner < uvs.size(); ++corner)
        uvs[corner] = Eigen::Vector2f(mesh.vertexArray[mesh.indexArray[corner]].uv).cwiseQuotient(size);
    return uvs;
}

}  // namespace shipshape
