#pragma once

#include "rebake/projection.h"
#include "render/shading.h"

namespace shipshape {

/// Of a stream's values at three vertices. Lanes that it does not have are 1.
Float4 blend(Float4 weights, const Stream& stream, const Triangle& corners);

/// What one triangle of a source shows, filtered for a texel of `texel_m2`. Its arguments must outlive it.
class SourceTexels {
public:
    SourceTexels(const RestSurface& source, const Shading& shading, std::uint32_t triangle, float texel_m2);

    [[nodiscard]] std::uint32_t triangle() const { return triangle_; }

    /// In linear light, with no factor. The base colour has the vertex colours in it.
    [[nodiscard]] Texel texel(SlotKind kind, Float4 weights) const;

    /// With the normal map applied, in the primitive's own space.
    [[nodiscard]] Float4 normal(Float4 weights) const;

private:
    [[nodiscard]] Texel read(Shading::Input input, Float4 weights) const;

    const Primitive& primitive_;
    const Shading& shading_;
    std::uint32_t triangle_;
    Triangle corners_;
    const Attribute* uvs_;
    const Attribute* colors_;
    const Attribute* normals_;
    const Attribute* tangents_;
    float texel_uv_area_ = 0;
};

}  // namespace shipshape
