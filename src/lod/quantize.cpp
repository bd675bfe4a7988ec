#include "lod/quantize.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "geometry/coincident.h"
#include "geometry/weld.h"
#include "image/image.h"
#include "lod/decals.h"
#include "model/grid.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr double steps_across_model = 1 << 13;
constexpr double steps_across_small_mesh = 1 << 9;
constexpr double steps_across_small_piece = 1 << 7;
constexpr double finest_steps_across_model = 1 << 22;
constexpr double fewest_uv_steps = 1 << 12;
constexpr int direction_offset_exponent = -9;

/// Positions that need a finer grid than their mesh's. Meshes share the table, so what touched still touches.
using FineExponents = std::map<std::array<float, 3>, int>;

std::array<float, 3> key_of(std::span<const float> position) {
    return {position[0], position[1], position[2]};
}

Box local_bounds(const Mesh& mesh) {
    Box bounds;
    for (const Primitive& primitive : mesh.primitives) {
        const Attribute& positions = primitive.positions();
        for (std::size_t v = 0; v < positions.count(); ++v) bounds.extend(positions.vec3(v));
    }
    return bounds;
}

/// A small mesh beside a large one refines the grid of both, since they may rest on each other.
double model_step_m(const Model& model, const std::vector<MeshInstances>& instances, double size_m) {
    double step_m = size_m / steps_across_model;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const double own_m = diagonal(local_bounds(model.meshes[mesh])) * instances[mesh].stretch;
        if (own_m > 0) step_m = std::min(step_m, own_m / steps_across_small_mesh);
    }
    return std::max(step_m, size_m / finest_steps_across_model);
}

void find_small_pieces(const Primitive& primitive, int exponent, FineExponents& fine) {
    const Attribute& positions = primitive.positions();
    const VertexClasses places = classify_vertices(positions);
    const std::vector<std::uint32_t> piece =
        connected_pieces(mapped(primitive.indices, places.of_vertex), static_cast<std::size_t>(primitive.topology),
                         places.first_vertex.size());
    std::vector<Eigen::AlignedBox3f> bounds(piece.size());
    for (std::size_t place = 0; place < piece.size(); ++place) {
        bounds[piece[place]].extend(Eigen::Vector3f(positions.at(places.first_vertex[place]).data()));
    }
    const double small = std::ldexp(steps_across_small_piece, exponent);
    for (std::size_t place = 0; place < piece.size(); ++place) {
        const double size = bounds[piece[place]].diagonal().norm();
        if (size == 0 || size >= small) continue;
        int& finest = fine.try_emplace(key_of(positions.at(places.first_vertex[place])), exponent).first->second;
        finest = std::min(finest, grid_exponent(size / steps_across_small_piece));
    }
}

/// Meshes in different frames cannot share a grid, so the vertices at which they meet get the finest one.
FineExponents find_meeting_points(const Model& model, const std::vector<MeshInstances>& instances, double size_m) {
    const auto rest_of = [&](std::size_t mesh) -> const PosedInstance& { return instances[mesh].shapes.front(); };
    bool frames_differ = false;
    for (std::size_t mesh = 1; mesh < instances.size(); ++mesh) {
        frames_differ |= rest_of(mesh).joints->empty() && rest_of(mesh).frame.matrix() != rest_of(0).frame.matrix();
    }
    if (!frames_differ) return {};
    std::vector<Vec3> places;
    std::vector<std::uint32_t> meshes;
    std::vector<std::array<float, 3>> keys;
    for (std::uint32_t mesh = 0; mesh < instances.size(); ++mesh) {
        if (instances[mesh].copies == 0) continue;
        for (const Primitive& primitive : model.meshes[mesh].primitives) {
            deform(primitive, rest_of(mesh).weights, *rest_of(mesh).joints, rest_of(mesh).frame, places);
            const Attribute& positions = primitive.positions();
            for (std::size_t v = 0; v < positions.count(); ++v) keys.push_back(key_of(positions.at(v)));
        }
        meshes.resize(places.size(), mesh);
    }
    FineExponents fine;
    for (const auto& [first, second] : find_coincident(places, meshes, coincident_share / 2 * size_m)) {
        if (keys[first] == keys[second]) continue;
        for (const std::uint32_t vertex : {first, second}) {
            const int exponent = grid_exponent(size_m / finest_steps_across_model / instances[meshes[vertex]].stretch);
            int& finest = fine.try_emplace(keys[vertex], exponent).first->second;
            finest = std::min(finest, exponent);
        }
    }
    return fine;
}

void snap_positions(Attribute& positions, int exponent, const FineExponents& fine) {
    const std::vector<float> exact = fine.empty() ? std::vector<float>() : positions.values;
    snap_to_grid(positions, exponent);
    for (std::size_t i = 0; i < exact.size(); i += 3) {
        const auto found = fine.find(key_of(std::span(exact).subspan(i)));
        if (found == fine.end() || found->second >= exponent) continue;
        for (std::size_t axis = i; axis < i + 3; ++axis)
            positions.values[axis] = snapped(exact[axis], std::ldexp(1.0, found->second));
    }
}

bool fits_eight_bits(const Stream& stream) {
    return std::ranges::all_of(stream.values,
                               [](float value) { return std::abs((value * 255) - std::rint(value * 255)) < 2e-3F; });
}

/// Rounds so that each vertex's weights sum to exactly one: the greatest, which comes first, takes up the slack.
void quantize_influences(Primitive& primitive, bool exact) {
    std::vector<std::pair<Attribute*, Attribute*>> sets;
    bool narrow = true;
    for (const InfluenceSet& set : influence_sets(primitive)) {
        sets.emplace_back(find(primitive.attributes, set.joints->name), find(primitive.attributes, set.weights->name));
        narrow = narrow && fits_eight_bits(*set.weights);
    }
    const float top = narrow ? 255 : 65535;
    for (std::size_t v = 0; v < primitive.vertex_count() && !sets.empty() && !exact; ++v) {
        float others = 0;
        for (std::size_t i = 1; i < 4 * sets.size(); ++i) {
            float& weight = sets[i / 4].second->at(v)[i % 4];
            const float units = std::rint(weight * top);
            others += units;
            weight = units / top;
            if (units == 0) sets[i / 4].first->at(v)[i % 4] = 0;
        }
        sets[0].second->at(v)[0] = (top - others) / top;
    }
    for (const auto& [joints, weights] : sets) {
        joints->storage = std::ranges::max(joints->values) < 256 ? Storage::uint8 : Storage::uint16;
        if (!exact) weights->storage = narrow ? Storage::unorm8 : Storage::unorm16;
    }
}

/// A step is at most half a texel of any image that the material reads, however its transform magnifies that.
int uv_exponent(const Model& model, std::span<const Material> materials) {
    double steps = fewest_uv_steps;
    for (const Material& material : materials) {
        for (const TextureSlot& slot : material.slots) {
            const int image = model.textures[slot.texture].image;
            const ImageHeader header = image < 0 ? ImageHeader() : read_image_header(model.images[image].bytes.view());
            const double scale = std::max(std::abs(slot.transform.scale[0]), std::abs(slot.transform.scale[1]));
            steps =
                std::max(steps, scale * std::max<double>(fewest_uv_steps, 2 * std::max(header.width, header.height)));
        }
    }
    return grid_exponent(1 / steps);
}

/// For no material, for each one, and for a primitive whose extensions may give it any.
std::vector<int> uv_exponents(const Model& model) {
    std::vector<int> exponents{uv_exponent(model, {})};
    for (const Material& material : model.materials) exponents.push_back(uv_exponent(model, {&material, 1}));
    exponents.push_back(std::ranges::min(exponents));
    return exponents;
}

struct Precision {
    bool compact = false;
    bool exact_shape = false;  ///< Leave alone what places a vertex.
    int position_exponent = 0;
    std::span<const int> uv_exponents;
    Storage directions = Storage::direction8;
};

void quantize_primitive(Primitive& primitive, const Precision& precision, const FineExponents& fine) {
    quantize_influences(primitive, precision.exact_shape);
    for (Attribute& attribute : primitive.attributes) {
        const std::string& name = attribute.name;
        const auto is_fraction = [](float value) { return value >= 0 && value <= 1; };
        if (name.starts_with("COLOR_") && std::ranges::all_of(attribute.values, is_fraction)) {
            // Colours are linear, and eight bits would band their darks.
            attribute.storage = fits_eight_bits(attribute) ? Storage::unorm8 : Storage::unorm16;
        }
        if (!precision.compact) continue;
        if (name == "POSITION" && !precision.exact_shape) snap_positions(attribute, precision.position_exponent, fine);
        if (name == "NORMAL" || name == "TANGENT") attribute.storage = precision.directions;
        if (name.starts_with("TEXCOORD_"))
            snap_to_grid(attribute, primitive.carried.extensions.empty()
                                        ? precision.uv_exponents[primitive.material + 1]
                                        : precision.uv_exponents.back());
    }
    if (!precision.compact) return;
    for (Attributes& morph : primitive.morphs) {
        for (Attribute& offsets : morph) {
            if (offsets.name == "POSITION" && !precision.exact_shape)
                snap_to_grid(offsets, precision.position_exponent - 2);
            if (offsets.name == "NORMAL" || offsets.name == "TANGENT") snap_to_grid(offsets, direction_offset_exponent);
        }
    }
}

double furthest_move_m(const Mesh& before, const Mesh& after, const MeshInstances& instances) {
    double squared = 0;
    std::vector<Vec3> from;
    std::vector<Vec3> to;
    for (const PosedInstance& instance : instances.shapes) {
        for (std::size_t i = 0; i < before.primitives.size(); ++i) {
            from.clear();
            to.clear();
            deform(before.primitives[i], instance.weights, *instance.joints, instance.frame, from);
            deform(after.primitives[i], instance.weights, *instance.joints, instance.frame, to);
            for (std::size_t v = 0; v < from.size(); ++v) squared = std::max(squared, (from[v] - to[v]).squaredNorm());
        }
    }
    return std::sqrt(squared);
}

Quantized quantize_at(const Model& model, const std::vector<MeshInstances>& instances, double step_m,
                      Precision precision, FineExponents fine) {
    for (std::size_t mesh = 0; mesh < model.meshes.size() && precision.compact; ++mesh) {
        for (const Primitive& primitive : model.meshes[mesh].primitives) {
            find_small_pieces(primitive, grid_exponent(step_m / instances[mesh].stretch), fine);
        }
    }
    Quantized result{model.meshes, std::vector<double>(model.meshes.size())};
    parallel_for(model.meshes.size(), [&](std::size_t mesh) {
        Precision own = precision;
        own.position_exponent = grid_exponent(step_m / instances[mesh].stretch);
        if (instances[mesh].is_squashed) own.directions = Storage::direction16;
        for (Primitive& primitive : result.meshes[mesh].primitives) quantize_primitive(primitive, own, fine);
        if (instances[mesh].copies > 0)
            result.error_m[mesh] = furthest_move_m(model.meshes[mesh], result.meshes[mesh], instances[mesh]);
    });
    return result;
}

}  // namespace

Quantized quantize(const Model& model, const std::vector<MeshInstances>& instances, double size_m, double limit_m,
                   bool compact) {
    double step_m = model_step_m(model, instances, size_m);
    // Two faces can each move by nearly a step toward the other.
    if (const auto gap_m = compact ? narrowest_layer_gap_m(model.meshes, instances, size_m, 3 * step_m) : std::nullopt)
        step_m = *gap_m / 3;
    const std::vector<int> for_uvs = uv_exponents(model);
    Precision precision{.compact = compact, .uv_exponents = for_uvs};
    const FineExponents meeting = compact ? find_meeting_points(model, instances, size_m) : FineExponents();
    for (const double finer : {1, 4, 64}) {
        Quantized result = quantize_at(model, instances, step_m / finer, precision, meeting);
        if (std::ranges::all_of(result.error_m, [&](double error_m) { return error_m <= limit_m; })) return result;
    }
    precision.exact_shape = true;
    return quantize_at(model, instances, step_m, precision, meeting);
}

}  // namespace shipshape
