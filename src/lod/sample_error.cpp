#include "lod/sample_error.h"

#include "platform/threads.h"

namespace shipshape {
namespace {

// Squared errors of colour: for each squared pixel that a plain surface moves, bends or has its UVs slide, and for a
// face that turns its back.
constexpr float moving_error = 0.0003F;
constexpr float bending_error = 0.002F;
constexpr float sliding_error = 0.0002F;
constexpr float backward_error = 0.02F;
/// Of the distance that bending adds, the share that leaves the surface rather than slides along it.
constexpr float bending_share = 0.6F;
/// Of the contrast between two layers, what shows when they cross.
constexpr float crossing_share = 0.6F;
/// Of a line's squared distance, what lies across the view on average.
constexpr float across_view_share = 0.5F;

/// A pattern that has moved by several pixels is as wrong as it can be.
float levelling_off(float squared_px) {
    return squared_px / (1 + (squared_px / 6));
}

}  // namespace

SampleError::SampleError(const CombinedMesh& mesh, const SampledSurface& surface, float size_px,
                         const RebakedPieces& is_rebaked)
    : mesh_(mesh),
      surface_(surface),
      colors_(mesh, size_px),
      size_px_(size_px),
      is_rebaked_(is_rebaked),
      looks_(surface.samples.size()) {
    parallel_runs(looks_.size(), 8192, [&](std::size_t i) {
        const SourceSample& sample = surface.samples[i];
        const LodFace& face = mesh.faces[sample.face];
        const Float4 color = colors_.at(face, sample.weights);
        const Float4 detail = color - colors_.at(face, sample.weights, 2);
        looks_[i] = {color, colors_.normal_gain(face, sample.weights), moving_error + (dot(detail, detail) / 3)};
    });
}

float SampleError::back_penalty(const SourceSample& sample) const {
    const bool is_double_sided = mesh_.pieces[sample.piece].shading->is_double_sided;
    return (is_double_sided ? 0.01F : 4) / (size_px_ * size_px_);
}

SampleError::Result SampleError::of(std::uint32_t index, const LodFace& face, const FanMatch& match) const {
    const SourceSample& sample = surface_.samples[index];
    float bending = 0;
    if (!surface_.bent.empty()) {
        const BentPoint there = bent_at(mesh_, face.points, match.weights);
        const BentPoint& here = surface_.bent[index];
        const Float4 squared = ((there.x - here.x) * (there.x - here.x)) + ((there.y - here.y) * (there.y - here.y)) +
                               ((there.z - here.z) * (there.z - here.z));
        bending = std::max(std::max({squared[0], squared[1], squared[2], squared[3]}) - match.squared_distance, 0.0F);
    }
    Result result{0, match.squared_distance + (bending_share * bending)};
    if (sample.weight == 0) return result;

    const Look& look = looks_[index];
    const CombinedMesh::Piece& piece = mesh_.pieces[face.piece];
    const float px_squared = size_px_ * size_px_;
    float error = (look.detail * levelling_off(match.squared_distance * px_squared)) +
                  ((look.detail + bending_error) * levelling_off(bending * px_squared));

    const bool is_backward = dot(match.facing, sample.facing) < 0;
    const Float4 normal =
        piece.has_normals ? normalized(blend(match.weights, mesh_.normals, face.normals)) : match.facing;
    const Float4 turn = (is_backward ? -normal : normal) - sample.normal;
    error += look.normal_gain * std::min(dot(turn, turn), 2.0F);
    if (is_backward && !piece.shading->is_double_sided) error += backward_error;

    if (!is_rebaked_[face.piece] || face.piece != sample.piece) {
        const Float4 change = colors_.at(face, match.weights) - look.color;
        // This stands for the other maps, and for textures that a game or a variant puts on the same UVs.
        const Float4 slide =
            (blend(match.weights, mesh_.uvs, face.texturing) - sample.uv) * colors_.pixels_per_uv(face.piece);
        error += (dot(change, change) / 3) + (sliding_error * levelling_off(dot(slide, slide)));
    }
    const float height = dot(match.offset, sample.facing);
    const NearLayer& layer = height < 0 ? sample.behind : sample.before;
    error += crossing_share * layer.contrast *
             std::clamp((std::abs(height) - 1e-6F) / (layer.gap + 1e-7F) - 0.4F, 0.0F, 1.0F);
    result.error = error * sample.weight;
    return result;
}

float SampleError::of_lost(std::uint32_t sample, const LodFace& shown) const {
    const Float4 change = colors_.at(shown, splat(1.0F / 3)) - looks_[sample].color;
    return surface_.samples[sample].weight * ((dot(change, change) / 3) + looks_[sample].normal_gain);
}

float SampleError::of(const Quadric& quadric, Float4 point) const {
    if (quadric.weight <= 0) return 0;
    const double squared_px = across_view_share * quadric.at(point) / quadric.weight * size_px_ * size_px_;
    // A line that moves by less than a pixel changes its pixels in part. Beyond that, it changes more of them.
    return static_cast<float>(quadric.weight / (surface_.picture_area * size_px_) * squared_px /
                              (1 + std::sqrt(squared_px)));
}

}  // namespace shipshape
