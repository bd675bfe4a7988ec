#pragma once

#include "contract/unit.h"
#include "lod/shape_error.h"
#include "render/appearance.h"

namespace shipshape {

/// A model, ready to be drawn in the poses that LODs are tuned for. The model must outlive it.
struct PicturedSource {
    const Model& model;
    double size_m;
    RenderScene scene;
    std::vector<WorldPose> poses;
    PosedScene posed;
};

/// Rest, the parts moved, and a few of the test poses.
std::vector<WorldPose> view_poses(const Model& model, const Unit& unit, std::span<const TestPose> test_poses);

PicturedSource picture_source(const Model& model, double size_m, const SceneTextures& textures,
                              std::vector<WorldPose> poses);

/// Holds models that have a source's nodes against its pictures at one size.
class PictureCheck {
public:
    PictureCheck(const PicturedSource& source, int size_px);

    struct Verdict {
        Appearance appearance;
        std::vector<Fault> faults;  ///< Where a patch is beyond the limit.
        bool is_hopeless = false;   ///< For a judge to say that no mesh can pass.
    };

    /// `instances` are of the source's meshes, and are needed only for faults.
    [[nodiscard]] Verdict judge(Model lod, const SceneTextures& textures, double patch_limit = 1,
                                std::span<const MeshInstances> instances = {}) const;

private:
    const PicturedSource& source_;
    int size_px_;
    Reference reference_;
};

}  // namespace shipshape
