#include "import/download.h"

#include "base/text.h"
#include "contract/names.h"
#include "edit/fix.h"
#include "edit/maps.h"
#include "geometry/weld.h"
#include "gltf/read.h"
#include "image/png.h"
#include "import/fbx.h"
#include "import/vrm.h"

namespace shipshape {
namespace {

/// Generators put the maps of a model's one material beside it, and no word of that inside.
void take_loose_pictures(Companions& companions, Download& download) {
    Model& model = download.model;
    const auto has_uvs = [](const Mesh& mesh) {
        return find(mesh.primitives.front().attributes, "TEXCOORD_0") != nullptr;
    };
    if (!model.images.empty() || model.materials.size() != 1 || model.meshes.empty() ||
        !std::ranges::all_of(model.meshes, has_uvs))
        return;
    std::map<std::string, std::vector<Path>> by_role;
    for (const Path& picture : companions.pictures()) {
        const std::vector<std::string> words = words_of(picture.stem().string());
        const std::string last = words.empty() ? "" : words.back();
        by_role[last == "normal" || last == "roughness" ? last
                : last.starts_with("metal")             ? "metal"
                                                        : "colour"]
            .push_back(picture);
    }
    if (by_role["colour"].size() != 1) return;
    std::vector<std::string> names;
    const auto take = [&](const char* role) {
        if (by_role[role].size() != 1) return -1;
        return add_texture(model, names.emplace_back(by_role[role][0].filename().string()),
                           companions.read(by_role[role][0]));
    };
    Material& material = model.materials.front();
    material.base_color = Material().base_color;
    set_slot(material, SlotKind::base_color, take("colour"));
    set_slot(material, SlotKind::normal, take("normal"));
    if (const std::array maps{take("roughness"), take("metal")}; maps[0] >= 0 || maps[1] >= 0) {
        const Pixels packed = mix_textures(
            model, maps, [](TexelBytes rough, TexelBytes metal) { return TexelBytes{255, rough[1], metal[2], 255}; });
        set_slot(material, SlotKind::metallic_roughness,
                 add_texture(model, "metal and roughness", Blob(encode_png(packed))));
        if (maps[0] >= 0) material.roughness = 1;
        if (maps[1] >= 0) material.metallic = 1;
    }
    download.warnings.push_back({"", "texture-guessed",
                                 "it names no texture, so it was given what lies beside it: " + some_of(names),
                                 "if that is wrong, move the pictures away"});
}

Download read_with_ufbx(const Path& path, ModelFormat format, const Path& root, bool owns_folder) {
    Download download{path};
    Companions companions(path, root);
    const Blob bytes = read_file(path);
    Model& model = download.model = read_fbx_or_obj(bytes.view(), format, path, companions, download.warnings);
    // Neither format has a rule that weights sum to one, so correcting them is no news.
    fix_model(model);
    for (Mesh& mesh : model.meshes) std::ranges::for_each(mesh.primitives, weld);
    if (owns_folder) take_loose_pictures(companions, download);
    remove_unread_textures(model);
    download.hash = companions.read_hash.add(bytes.view()).hex();
    download.bytes = bytes.size() + companions.read_bytes;
    download.resource_paths = std::move(companions.read_paths);
    return download;
}

}  // namespace

Download read_download(const Path& path, const Path& root, bool owns_folder) {
    return about_file(path.string(), [&] {
        const ModelFormat format = format_of(path);
        if (format == ModelFormat::fbx || format == ModelFormat::obj)
            return read_with_ufbx(path, format, root, owns_folder);
        const GltfFile file = open_gltf(path, root);
        LoadedModel loaded = read_model(file);
        Download download{path,       std::move(loaded.model), std::move(loaded.warnings), file.hash,
                          file.bytes, file.resource_paths};
        add_problems(download.warnings, fix_model(download.model), "");
        if (format == ModelFormat::vrm) apply_vrm(file, download.model, download.warnings);
        return download;
    });
}

}  // namespace shipshape
