#include "texture/islands.h"

namespace shipshape {
namespace {

/// Row by row, every texel that a bilinear sample of the triangle can touch. Whole numbers are texels' centres.
void mark_triangle(const std::array<Eigen::Vector2f, 3>& corners, int width, int height, Bytes& marks) {
    const auto [top, bottom] = std::minmax({corners[0].y(), corners[1].y(), corners[2].y()});
    for (int row = std::max(static_cast<int>(std::floor(top)), 0);
         row <= std::min(static_cast<int>(std::ceil(bottom)), height - 1); ++row) {
        float left = std::numeric_limits<float>::max();
        float right = -left;
        for (int i = 0; i < 3; ++i) {
            const Eigen::Vector2f& from = corners[i];
            const Eigen::Vector2f step = corners[(i + 1) % 3] - from;
            const float above = static_cast<float>(row - 1) - from.y();
            const float below = above + 2;
            if (above > std::max(step.y(), 0.0F) || below < std::min(step.y(), 0.0F)) continue;
            for (const float y : {above, below}) {
                const float x = from.x() + (step.x() * (step.y() == 0 ? (y == above ? 0.0F : 1.0F)
                                                                      : std::clamp(y / step.y(), 0.0F, 1.0F)));
                left = std::min(left, x);
                right = std::max(right, x);
            }
        }
        if (left > right) continue;
        const int first = std::clamp(static_cast<int>(std::floor(left)), 0, width - 1);
        const int last = std::clamp(static_cast<int>(std::ceil(right)), 0, width - 1);
        std::fill_n(&marks[(static_cast<std::size_t>(row) * width) + first], last - first + 1, 255);
    }
}

}  // namespace

bool add_uv_triangles(const Primitive& primitive, const TextureSlot& slot, UvTriangles& triangles) {
    constexpr float slack = 0.01F;
    const Attribute* uvs = find(primitive.attributes, "TEXCOORD_" + std::to_string(slot.uv_set));
    if (uvs == nullptr || primitive.topology != Topology::triangles) return false;
    const Eigen::AffineCompact2f transform = to_matrix(slot.transform);
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
        if (i % 3 == 0) triangles.emplace_back();
        const Eigen::Vector2f& uv = triangles.back()[i % 3] =
            transform * Eigen::Vector2f(uvs->at(primitive.indices[i]).data());
        if (!uv.allFinite() || uv.minCoeff() < -slack || uv.maxCoeff() > 1 + slack) return false;
    }
    return true;
}

bool has_changing_uvs(const Model& model) {
    const auto moves_uvs = [](const Attributes& morph) {
        return std::ranges::any_of(morph, [](const Attribute& stream) { return stream.name.starts_with("TEXCOORD_"); });
    };
    const auto may_change = [&](const Primitive& primitive) {
        return !primitive.carried.extensions.empty() || std::ranges::any_of(primitive.morphs, moves_uvs);
    };
    const auto drives_material = [](const Track& track) { return track.pointer.starts_with("/materials/"); };
    return std::ranges::any_of(model.meshes,
                               [&](const Mesh& mesh) { return std::ranges::any_of(mesh.primitives, may_change); }) ||
           std::ranges::any_of(model.clips,
                               [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, drives_material); });
}

UvTriangles triangles_reading(const Model& model, int image) {
    if (has_changing_uvs(model)) return {};
    UvTriangles triangles;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.material < 0) continue;
            for (const TextureSlot& slot : model.materials[primitive.material].slots) {
                if (model.textures[slot.texture].image == image && !add_uv_triangles(primitive, slot, triangles))
                    return {};
            }
        }
    }
    return triangles;
}

bool mark_islands(Pixels& pixels, const UvTriangles& triangles) {
    const int width = pixels.width;
    const int height = pixels.height;
    Bytes marks(static_cast<std::size_t>(width) * height);
    const Eigen::Vector2f size(width, height);
    double area = 0;
    for (const auto& corners : triangles) {
        std::array<Eigen::Vector2f, 3> at;
        for (int i = 0; i < 3; ++i) at[i] = corners[i].cwiseProduct(size).array() - 0.5F;
        mark_triangle(at, width, height, marks);
        // Faces stacked on one another many times over would take long, and leave no gutters to speak of.
        area += std::abs(((at[1] - at[0]).x() * (at[2] - at[0]).y()) - ((at[1] - at[0]).y() * (at[2] - at[0]).x()));
        if (area > 64.0 * static_cast<double>(marks.size())) return false;
    }
    if (triangles.empty() || std::ranges::count(marks, 0) * 50 < std::ssize(marks)) return false;
    for (std::size_t texel = 0; texel < marks.size(); ++texel) pixels.rgba[(4 * texel) + 3] = marks[texel];
    return true;
}

}  // namespace shipshape
