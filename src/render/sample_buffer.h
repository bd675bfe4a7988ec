#pragma once

#include "render/lighting.h"

namespace shipshape {

/// One sample of a triangle, before its material's factors are applied. Vectors are the camera's, on the side that
/// shows.
// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): one is made for each sample, and not all of it is read.
struct Fragment {
    std::array<Texel, Shading::input_count> texels;  ///< Only of the inputs that have a texture.
    Float4 normal;
    Float4 tangent;  ///< With `bitangent`, only under a normal map.
    Float4 bitangent;
    Float4 tint;
    Float4 place;
};

/// Lights fragments in batches, and keeps or blends them.
class SampleBuffer {
public:
    /// In sRGB, premultiplied.
    struct Sample {
        std::array<std::uint8_t, 4> color{};
        std::array<std::uint8_t, 4> matte{};
    };

    /// `up` and `lights` are as the camera sees them.
    SampleBuffer(std::size_t count, Float4 up, std::vector<Light> lights)
        : samples_(count), up_(up), lights_(std::move(lights)) {}

    /// Call `flush` before a fragment of another material, and after the last.
    void add(const Shading& shading, const Fragment& fragment, std::size_t sample);
    void flush(const Shading& shading);

    [[nodiscard]] const Sample& operator[](std::size_t sample) const { return samples_[sample]; }

    /// Over mid grey.
    static Texel on_background(Texel color) {
        constexpr float grey = 128;
        return min(color + (Texel{grey, grey, grey, 0} * (1 - (color[3] / 255))), splat(255));
    }

private:
    std::vector<Sample> samples_;
    Float4 up_;
    std::vector<Light> lights_;
    SurfaceBatch batch_{};
    LitBatch lit_{};
    std::array<std::size_t, SurfaceBatch::capacity> places_{};
};

}  // namespace shipshape
