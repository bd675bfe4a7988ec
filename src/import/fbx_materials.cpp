#include "import/fbx_materials.h"

#include <algorithm>
#include <map>

#include <assimp/scene.h>

#include "base/file_kind.h"
#include "base/folders.h"
#include "base/text.h"

namespace shipshape {
namespace {

class TextureFinder {
public:
    TextureFinder(const aiScene& scene, const Path& root, Model& model, Problems& warnings)
        : scene_(scene), root_(root), model_(model), warnings_(warnings) {}

    /// The texture that a material has of this type; -1 when it has none that can be used.
    int find(const aiMaterial& material, aiTextureType type) {
        aiString path;
        if (material.GetTexture(type, 0, &path) != AI_SUCCESS) return -1;
        const auto [entry, is_new] = by_path_.try_emplace(path.C_Str(), -1);
        if (!is_new) return entry->second;
        // The path is one on the author's machine, so only its last part is used.
        const std::string name = entry->first.substr(entry->first.find_last_of("/\\") + 1);
        const Blob bytes = bytes_of_texture(path, name);
        const FileKind kind = file_kind(bytes.view());
        if (kind != FileKind::png && kind != FileKind::jpeg) {
            warnings_.push_back({"", "texture-dropped",
                                 "the texture " + name +
                                     (kind == FileKind::empty ? " is missing" : " is neither PNG nor JPEG") +
                                     ", and is left out",
                                 "put it in the source folder as a PNG or JPEG of that name"});
            return -1;
        }
        model_.images.push_back({name, bytes, name});
        model_.textures.push_back({static_cast<int>(model_.images.size()) - 1});
        return entry->second = static_cast<int>(model_.textures.size()) - 1;
    }

private:
    [[nodiscard]] Blob bytes_of_texture(const aiString& path, const std::string& name) const {
        if (const aiTexture* inside = scene_.GetEmbeddedTexture(path.C_Str());
            inside != nullptr && inside->mHeight == 0) {
            return blob_of({reinterpret_cast<const char*>(inside->pcData), inside->mWidth});
        }
        for (const Path& file : visible_files(root_)) {
            if (lower_case(file.filename().string()) == lower_case(name) && is_inside(file, root_))
                return read_file(file);
        }
        return {};
    }

    const aiScene& scene_;
    const Path& root_;
    Model& model_;
    Problems& warnings_;
    std::map<std::string, int> by_path_;
};

}  // namespace

void read_fbx_materials(const aiScene& scene, const Path& root, Model& model, Problems& warnings) {
    TextureFinder textures(scene, root, model, warnings);
    for (const aiMaterial* source : std::span(scene.mMaterials, scene.mNumMaterials)) {
        Material material{.name = source->GetName().C_Str(), .metallic = 0, .roughness = 0.8};
        const auto add_slot = [&](aiTextureType type, SlotKind kind) {
            const int texture = textures.find(*source, type);
            if (texture >= 0) material.slots.push_back(make_slot(kind, texture));
            return texture >= 0;
        };
        // In FBX a texture replaces the colour; in glTF it would be multiplied by it.
        if (!add_slot(aiTextureType_DIFFUSE, SlotKind::base_color)) {
            aiColor3D color(0.8F);
            source->Get(AI_MATKEY_COLOR_DIFFUSE, color);
            const auto share = [](float value) { return value > 0 ? std::min(value, 1.0F) : 0; };
            material.base_color = {share(color.r), share(color.g), share(color.b), 1};
        }
        add_slot(aiTextureType_NORMALS, SlotKind::normal);
        if (add_slot(aiTextureType_EMISSIVE, SlotKind::emissive)) material.emissive = {1, 1, 1};
        model.materials.push_back(std::move(material));
    }
}

}  // namespace shipshape
