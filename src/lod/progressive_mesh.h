#pragma once

#include "lod/combined_mesh.h"

namespace shipshape {

constexpr std::uint32_t no_collapse = ~0U;

/// A point that was moved onto its neighbour.
struct Collapse {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t first_change = 0;
    std::uint64_t triangles = 0;  ///< As drawn, after it.
    double error = 0;             ///< The estimate for it and all before it.
};

/// What a collapse did to one face: it moved a corner, or it removed the face.
struct FaceChange {
    std::uint32_t face = 0;
    std::uint32_t previous = no_collapse;  ///< The one that changed this face before.
    std::uint32_t normal = 0;              ///< What the corner had.
    std::uint32_t texturing = 0;
    std::uint8_t corner = 0;
};

/// The faces of a `CombinedMesh` after some collapses.
struct CollapsedFaces {
    std::vector<LodFace> faces;
    std::vector<bool> is_removed;
    std::vector<std::uint32_t> last_collapse;  ///< For each face.
    std::vector<std::uint32_t> removed_by;     ///< For each point.
};

/// Every collapse from a source down to its lightest LOD (Hoppe 1996, "Progressive Meshes").
struct CollapseHistory {
    std::vector<Collapse> collapses;
    std::vector<FaceChange> changes;
    std::vector<std::size_t> phase_ends;  ///< How many collapses each tier may use.
    CollapsedFaces end;

    [[nodiscard]] std::span<const FaceChange> changes_of(std::size_t collapse) const;
};

/// The mesh at any moment of a history, with any collapses taken back.
class ProgressiveMesh {
public:
    /// After the first `count` collapses.
    ProgressiveMesh(const CollapseHistory& history, std::size_t count);

    [[nodiscard]] const CollapsedFaces& state() const { return state_; }

    /// Takes back the later ones that depend on it too. One that is not in force is passed over.
    void undo(std::uint32_t collapse);

    /// The point that stands for `point` now.
    [[nodiscard]] std::uint32_t stand_in(std::uint32_t point) const;

    /// The collapse that brought it there.
    [[nodiscard]] std::uint32_t last_move(std::uint32_t point) const;

private:
    [[nodiscard]] std::uint32_t blocker(std::uint32_t collapse) const;
    void revert(std::uint32_t collapse);

    const CollapseHistory& history_;
    CollapsedFaces state_;
};

}  // namespace shipshape
