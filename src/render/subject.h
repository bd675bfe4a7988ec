#pragma once

#include <functional>
#include <vector>

#include "model/pose.h"
#include "render/paint.h"

namespace shipshape {

/// One primitive, as one node or instance draws it.
struct SubjectPiece {
    int node = -1;
    Affine copy = Affine::Identity();
    const Primitive* primitive = nullptr;
    std::size_t paint = 0;
    std::size_t first_vertex = 0;  ///< Among those of a `Posed`.
    const Attribute* base_uvs = nullptr;
    const Attribute* glow_uvs = nullptr;
    const Attribute* colors = nullptr;
};

/// The triangles of a model's default scene, ready to be drawn many times. The model must outlive it.
struct Subject {
    const Model* model = nullptr;
    std::vector<SubjectPiece> pieces;
    std::vector<Paint> paints;
    std::vector<Swatch> swatches;  ///< One for each image; empty for those that no paint shows.
};

Subject make_subject(const Model& model, const std::function<Pixels(const Image&)>& decode);

/// A subject's vertices in one stance, in model space.
struct Posed {
    Vec3 centre = Vec3::Zero();            ///< The mean of the points, so that floats are enough for the rest.
    std::vector<Eigen::Vector3f> offsets;  ///< From `centre`.
    std::vector<Eigen::Vector3f> normals;  ///< Zero where a piece has none.
    std::vector<bool> is_mirrored;         ///< For each piece.
};

Posed pose_subject(const Subject& subject, const Stance& stance);

}  // namespace shipshape
