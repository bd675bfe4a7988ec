#pragma once

#include <map>

#include <ufbx/ufbx.h>

#include "base/error.h"
#include "import/companions.h"
#include "model/model.h"

namespace shipshape {

/// A scene of ufbx's on its way to a model, which has its nodes and its materials at their own indices.
struct FbxScene {
    /// One morph target of a node's mesh.
    struct Target {
        const ufbx_blend_channel* channel;
        std::size_t keyframe;
    };

    const ufbx_scene& scene;
    Companions& companions;
    Problems& warnings;
    Model model;
    std::map<int, std::vector<Target>> targets;  ///< By node.

    [[nodiscard]] bool is_obj() const { return scene.metadata.file_format == UFBX_FILE_FORMAT_OBJ; }
};

void read_fbx_materials(FbxScene& fbx);
void read_fbx_meshes(FbxScene& fbx);
void read_fbx_clips(FbxScene& fbx);

/// Makes a skinned mesh follow its own node's tracks too, as it does in Maya.
void follow_moving_skins(FbxScene& fbx);

/// A target's weight when its channel is at `weight`. In-between shapes rise and fall in turn.
float target_weight(const FbxScene::Target& target, double weight);

/// The properties that an artist has added, as JSON text; empty when there are none.
std::string custom_properties(const ufbx_props& properties);

[[noreturn]] void refuse_fbx(const ufbx_error& error, std::string_view format);

inline std::string to_text(ufbx_string text) {
    return {text.data, text.length};
}

inline Vec3 to_vec3(ufbx_vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

inline Affine to_affine(const ufbx_matrix& matrix) {
    Affine result = Affine::Identity();
    for (int column = 0; column < 4; ++column) result.matrix().col(column).head<3>() = to_vec3(matrix.cols[column]);
    return result;
}

}  // namespace shipshape
