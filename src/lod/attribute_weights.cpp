#include "lod/attribute_weights.h"

#include <algorithm>
#include <utility>

namespace shipshape {
namespace {

// The simplifier's error is a attribute's change times its weight times the size of the triangles that it changes on.
constexpr double normal_weight = 0.08;
constexpr double uv_weight = 1.5;
constexpr double color_weight = 0.5;
constexpr double skin_weight = 0.25;
constexpr double morph_weight = 10;

/// Skin weights and morph offsets are too many to list, so they are projected to this many numbers each.
constexpr int skin_numbers = 4;
constexpr int morph_numbers = 6;

/// A fixed, well-mixed number in [-1, 1] for each pair.
double scatter(std::size_t item, int axis) {
    std::uint64_t bits = ((item * 8) + axis + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 31U)) * 0xD6E8FEB86659FD93ULL;
    return (static_cast<double>(bits >> 40U) / 0x1p23) - 1;
}

/// How far one moves over the surface for each unit of UV. A palette's UVs hardly move, so this is capped.
double length_per_uv(const Primitive& primitive, const Attribute& uvs, double scale) {
    const Attribute& positions = primitive.positions();
    double length = 0;
    double uv_length = 0;
    for (std::size_t i = 0; i < 3 * primitive.triangle_count(); i += 3) {
        const std::uint32_t a = primitive.indices[i];
        const std::uint32_t b = primitive.indices[i + 1];
        length += scale * (positions.vec3(a) - positions.vec3(b)).norm();
        uv_length += (Eigen::Vector2f(uvs.at(a).data()) - Eigen::Vector2f(uvs.at(b).data())).cast<double>().norm();
    }
    return uv_length > length ? length / uv_length : 1;
}

/// The attributes of one primitive's wedges, as rows.
class AttributeRows {
public:
    AttributeRows(std::span<float> numbers, std::size_t width, const VertexClasses& wedges)
        : numbers_(numbers), width_(width), wedges_(wedges) {}

    void add(std::size_t wedge, std::size_t column, double value) {
        numbers_[(wedge * width_) + column] += static_cast<float>(std::clamp(value, -1e4, 1e4));
    }

    void add_stream(const Stream& stream, int column, double weight) {
        for (std::size_t wedge = 0; wedge < wedges_.first_vertex.size(); ++wedge) {
            const std::span<const float> values = stream.at(wedges_.first_vertex[wedge]);
            for (std::size_t i = 0; i < values.size(); ++i) add(wedge, column + i, weight * values[i]);
        }
    }

    /// Only smooth normals count: those at a hard edge are chosen afresh for each new triangle.
    void add_normals(const Stream& normals, int column) {
        std::vector<Vec3> sums(wedges_.first_vertex.size(), Vec3::Zero());
        for (std::size_t v = 0; v < normals.count(); ++v) sums[wedges_.of_vertex[v]] += normals.vec3(v);
        for (std::size_t wedge = 0; wedge < sums.size(); ++wedge) {
            const Vec3 mean = sums[wedge].normalized();
            for (int axis = 0; axis < 3; ++axis) add(wedge, column + axis, normal_weight * mean[axis]);
        }
    }

    void add_influences(const InfluenceSet& set, int column) {
        for (std::size_t wedge = 0; wedge < wedges_.first_vertex.size(); ++wedge) {
            const std::uint32_t vertex = wedges_.first_vertex[wedge];
            for (int i = 0; i < 4; ++i) {
                const auto joint = static_cast<std::size_t>(set.joints->at(vertex)[i]);
                for (int axis = 0; axis < skin_numbers; ++axis) {
                    add(wedge, column + axis, skin_weight * set.weights->at(vertex)[i] * scatter(joint, axis));
                }
            }
        }
    }

private:
    std::span<float> numbers_;
    std::size_t width_;
    const VertexClasses& wedges_;
};

}  // namespace

WeightedAttributes weigh_attributes(const Primitive& primitive, const VertexClasses& wedges, double scale) {
    WeightedAttributes attributes{.width = 0};
    const auto reserve = [&](int numbers, bool is_wanted) {
        return static_cast<int>(std::exchange(attributes.width, attributes.width + (is_wanted ? numbers : 0)));
    };
    const auto has = [&](const char* name) { return find(primitive.attributes, name) != nullptr; };
    const struct {
        int normal, uv, second_uv, color, skin, morph;
    } layout{reserve(3, has("NORMAL")),
             reserve(2, has("TEXCOORD_0")),
             reserve(2, has("TEXCOORD_1")),
             reserve(4, has("COLOR_0")),
             reserve(skin_numbers, has("WEIGHTS_0")),
             reserve(morph_numbers, !primitive.morphs.empty())};
    attributes.values.resize(wedges.first_vertex.size() * attributes.width);
    AttributeRows rows(attributes.values, attributes.width, wedges);
    if (const Attribute* normals = find(primitive.attributes, "NORMAL")) rows.add_normals(*normals, layout.normal);
    for (const auto& [name, column] : {std::pair{"TEXCOORD_0", layout.uv}, std::pair{"TEXCOORD_1", layout.second_uv}}) {
        const Attribute* uvs = find(primitive.attributes, name);
        if (uvs != nullptr) rows.add_stream(*uvs, column, uv_weight * length_per_uv(primitive, *uvs, scale));
    }
    if (const Attribute* colors = find(primitive.attributes, "COLOR_0"))
        rows.add_stream(*colors, layout.color, color_weight);
    for (const InfluenceSet& set : influence_sets(primitive)) rows.add_influences(set, layout.skin);
    for (std::size_t target = 0; target < primitive.morphs.size(); ++target) {
        const Attribute* offsets = find(primitive.morphs[target], "POSITION");
        const double sign = scatter(target, 0) < 0 ? -1 : 1;
        if (offsets != nullptr)
            rows.add_stream(*offsets, layout.morph + static_cast<int>(3 * (target % 2)), sign * morph_weight * scale);
    }
    return attributes;
}

}  // namespace shipshape
