#include "import/fbx.h"

#include <algorithm>
#include <map>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "base/file_kind.h"
#include "base/json.h"
#include "base/limits.h"
#include "import/fbx_materials.h"
#include "model/check.h"

namespace shipshape {
namespace {

Affine to_affine(const aiMatrix4x4& matrix) {
    Affine result;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) result.matrix()(row, column) = matrix[row][column];
    }
    return result;
}

/// `values(vertex)` gives its tuple.
Attribute attribute_of(const char* name, std::size_t count, const auto& values) {
    Attribute attribute{{.width = decltype(values(0)){}.size()}, name};
    for (std::size_t v = 0; v < count; ++v) {
        for (const float value : values(v)) attribute.values.push_back(value);
    }
    return attribute;
}

std::array<float, 3> xyz(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

class Converter {
public:
    explicit Converter(const aiScene& scene) : scene_(scene) {}

    Model run(const Path& root, Problems& warnings) {
        read_fbx_materials(scene_, root, model_, warnings);
        add_tree(*scene_.mRootNode, -1, 1);
        float centimetres_a_unit = 1;
        if (scene_.mMetaData != nullptr) scene_.mMetaData->Get("UnitScaleFactor", centimetres_a_unit);
        Vec3& scale = model_.nodes.front().rest.scale;
        scale = scale.cwiseSign() * centimetres_a_unit / 100;
        model_.scenes = {{"", {0}}};
        model_.scene = 0;
        for (std::size_t node = 0; node < sources_.size(); ++node) add_mesh(*sources_[node], model_.nodes[node]);
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
            add_clip(*animation);
            if (animation->mNumMorphMeshChannels == 0) continue;
            warnings.push_back({"", "tracks-dropped",
                                "the blend-shape tracks of " + model_.clips.back().name + " are left out",
                                "export that clip as glTF"});
        }
        return std::move(model_);
    }

private:
    void add_tree(const aiNode& source, int parent, int depth) {
        if (depth > limits::node_depth) fail("its nodes are nested deeper than the limit", "flatten them");
        const int node =
            add_node(model_, {.name = source.mName.C_Str(), .rest = to_trs(to_affine(source.mTransformation))}, parent);
        sources_.push_back(&source);
        // A mesh may have a bone's name; tracks and skins mean the bone.
        int& known = by_name_.try_emplace(source.mName.C_Str(), node).first->second;
        if (sources_[known]->mNumMeshes > 0 && source.mNumMeshes == 0) known = node;
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) add_tree(*child, node, depth + 1);
    }

    [[nodiscard]] int node_called(const aiString& name) const {
        const auto found = by_name_.find(name.C_Str());
        if (found == by_name_.end())
            fail(std::string("it refers to a node that it lacks: ") + name.C_Str(), "export it again");
        return found->second;
    }

    void add_influences(const aiMesh& source, Skin& skin, Primitive& primitive) const {
        std::vector<std::vector<std::pair<float, float>>> influences(source.mNumVertices);
        std::size_t most = 1;
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const int node = node_called(bone->mName);
            const auto joint = std::ranges::find(skin.joints, node) - skin.joints.begin();
            if (joint == std::ssize(skin.joints)) {
                skin.joints.push_back(node);
                skin.inverse_binds.push_back(to_affine(bone->mOffsetMatrix));
            }
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                influences.at(weight.mVertexId).emplace_back(static_cast<float>(joint), weight.mWeight);
                most = std::max(most, influences[weight.mVertexId].size());
            }
        }
        for (std::size_t first = 0; first < most; first += 4) {
            Attribute joints{{.width = 4, .storage = Storage::uint16}, "JOINTS_" + std::to_string(first / 4)};
            Attribute weights{{.width = 4}, "WEIGHTS_" + std::to_string(first / 4)};
            for (const auto& own : influences) {
                for (std::size_t i = first; i < first + 4; ++i) {
                    joints.values.push_back(i < own.size() ? own[i].first : 0);
                    weights.values.push_back(i < own.size() ? own[i].second : 0);
                }
            }
            primitive.attributes.insert(primitive.attributes.end(), {joints, weights});
        }
    }

    static Primitive read_geometry(const aiMesh& source) {
        const std::size_t count = source.mNumVertices;
        Primitive primitive{.material = static_cast<int>(source.mMaterialIndex)};
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            if (face.mNumIndices == 3)
                primitive.indices.insert(primitive.indices.end(), face.mIndices, face.mIndices + 3);
        }
        Attributes& attributes = primitive.attributes;
        attributes.push_back(attribute_of("POSITION", count, [&](std::size_t v) { return xyz(source.mVertices[v]); }));
        if (source.HasNormals())
            attributes.push_back(attribute_of("NORMAL", count, [&](std::size_t v) { return xyz(source.mNormals[v]); }));
        if (const aiVector3D* uvs = source.mTextureCoords[0]) {
            attributes.push_back(
                attribute_of("TEXCOORD_0", count, [&](std::size_t v) { return std::array{uvs[v].x, 1 - uvs[v].y}; }));
        }
        if (const aiColor4D* colors = source.mColors[0]) {
            attributes.push_back(attribute_of(
                "COLOR_0", count, [&](std::size_t v) { return std::array{colors[v].r, colors[v].g, colors[v].b}; }));
        }
        for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
            const bool has_places = shape->HasPositions() && shape->mNumVertices == count;
            primitive.morphs.push_back({attribute_of("POSITION", count, [&](std::size_t v) {
                return xyz(has_places ? shape->mVertices[v] - source.mVertices[v] : aiVector3D());
            })});
        }
        return primitive;
    }

    void add_mesh(const aiNode& holder, Node& node) {
        Mesh mesh{node.name};
        Skin skin;
        for (const unsigned index : std::span(holder.mMeshes, holder.mNumMeshes)) {
            const aiMesh& source = *scene_.mMeshes[index];
            Primitive primitive = read_geometry(source);
            if (primitive.indices.empty()) continue;
            if (source.HasBones()) add_influences(source, skin, primitive);
            std::ranges::sort(primitive.attributes, {}, &Attribute::name);
            mesh.primitives.push_back(std::move(primitive));
            mesh.morph_names.clear();
            for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes))
                mesh.morph_names.emplace_back(shape->mName.C_Str());
        }
        if (mesh.primitives.empty()) return;
        if (!mesh.morph_names.empty()) mesh.carried.extras = to_json_text({{"targetNames", mesh.morph_names}});
        node.mesh = static_cast<int>(model_.meshes.size());
        model_.meshes.push_back(std::move(mesh));
        if (skin.joints.empty()) return;
        node.skin = static_cast<int>(model_.skins.size());
        model_.skins.push_back(std::move(skin));
    }

    void add_clip(const aiAnimation& animation) {
        Clip& clip = model_.clips.emplace_back(animation.mName.C_Str());
        const double ticks_a_second = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 30;
        for (const aiNodeAnim* source : std::span(animation.mChannels, animation.mNumChannels)) {
            const auto add_track = [&](Channel channel, auto keys, const auto& value_of) {
                if (keys.empty()) return;
                Track& track = clip.tracks.emplace_back(node_called(source->mNodeName), channel);
                track.keys = attribute_of("", keys.size(), [&](std::size_t key) { return value_of(keys[key].mValue); });
                for (const auto& key : keys) track.times_s.push_back(static_cast<float>(key.mTime / ticks_a_second));
            };
            add_track(Channel::translation, std::span(source->mPositionKeys, source->mNumPositionKeys), xyz);
            add_track(Channel::scale, std::span(source->mScalingKeys, source->mNumScalingKeys), xyz);
            add_track(Channel::rotation, std::span(source->mRotationKeys, source->mNumRotationKeys),
                      [](const aiQuaternion& q) { return std::array{q.x, q.y, q.z, q.w}; });
        }
        // A take may begin anywhere on its file's timeline.
        const float first_s = start_s(clip);
        for (Track& track : clip.tracks) {
            for (float& time_s : track.times_s) time_s -= first_s;
        }
    }

    const aiScene& scene_;
    Model model_;
    std::vector<const aiNode*> sources_;
    std::map<std::string, int> by_name_;
};

}  // namespace

Model read_fbx(const Path& path, const Path& root, Problems& warnings) {
    const Blob bytes = read_file(path);
    refuse_placeholder(bytes.view(), "the file");
    if (file_kind(bytes.view()) != FileKind::fbx) fail("it is not an FBX file", "download or export it again");
    Assimp::Importer importer;
    // Otherwise each bone becomes a chain of helper nodes, one for each of FBX's pivots.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    const aiScene* scene = importer.ReadFileFromMemory(bytes.view().data(), bytes.size(), aiProcess_Triangulate, "fbx");
    if (scene == nullptr || scene->mRootNode == nullptr) {
        fail(std::string("the FBX is truncated, damaged or too old: ") + importer.GetErrorString(),
             "download it again, or export it as FBX 7.4 or as glTF");
    }
    Model model = Converter(*scene).run(root, warnings);
    check(model);
    return model;
}

}  // namespace shipshape
