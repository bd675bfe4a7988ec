#include "import/downloads.h"

#include <algorithm>

#include "base/folders.h"
#include "base/json.h"
#include "base/text.h"
#include "edit/clip_file.h"
#include "edit/fix.h"
#include "geometry/weld.h"
#include "gltf/read.h"
#include "import/fbx.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

bool has_extension(const Path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, lower_case(path.extension().string())) != extensions.end();
}

Path root_of(const Path& source) {
    return fs::is_directory(source) ? source : fs::absolute(source).parent_path();
}

Download read_download(const Path& path, const Path& root) {
    return about_file(path.string(), [&] {
        Download download{path};
        if (has_extension(path, {".fbx"})) {
            download.model = read_fbx(path, root, download.warnings);
            // FBX has no rule that weights sum to one, so correcting them is no news.
            fix_model(download.model);
            for (Mesh& mesh : download.model.meshes) std::ranges::for_each(mesh.primitives, weld);
            return download;
        }
        LoadedModel loaded = read_model(open_gltf(path, is_inside(path, root) ? root : root_of(path)));
        download.model = std::move(loaded.model);
        download.warnings = std::move(loaded.warnings);
        add_problems(download.warnings, fix_model(download.model), "");
        return download;
    });
}

/// The best has a skinned mesh, and is called a character or has no clip of its own.
using Merit = std::tuple<bool, bool, bool, bool, std::size_t>;

Merit merit_of(const Download& download) {
    const Model& model = download.model;
    const auto is_skinned = [](const Node& node) { return node.skin >= 0; };
    const auto plays = [](const Clip& clip) { return duration_s(clip) > start_s(clip); };
    const bool is_named = lower_case(download.path.stem().string()).find("character") != std::string::npos;
    return {std::ranges::any_of(model.nodes, is_skinned), drawn_triangles(model) > 0,
            std::ranges::none_of(model.clips, plays), is_named, drawn_triangles(model)};
}

std::vector<Path> files_to_read(const MergeOptions& options) {
    if (!fs::exists(options.source))
        throw Error({options.source.string(), "unreadable", "there is no such file or folder", "check the path"});
    if (!fs::is_directory(options.source)) return {options.source};
    std::vector<Path> files = visible_files(options.source);
    const bool is_output_below = !is_inside(options.source, options.output);
    std::erase_if(files, [&](const Path& file) {
        return !has_extension(file, {".glb", ".gltf", ".fbx"}) || (is_output_below && is_inside(file, options.output));
    });
    if (files.empty())
        throw Error({options.source.string(), "no-assets", "there is no .glb, .gltf or .fbx in this folder",
                     "unpack the download there"});
    return files;
}

/// An FBX character often comes with its one skin beside it, and no word of that inside.
void use_lone_picture(const Path& folder, Download& character) {
    Model& model = character.model;
    std::vector<Path> pictures = visible_files(folder);
    std::erase_if(pictures, [](const Path& file) { return !has_extension(file, {".png", ".jpg", ".jpeg"}); });
    const auto has_uvs = [](const Mesh& mesh) {
        return find(mesh.primitives.front().attributes, "TEXCOORD_0") != nullptr;
    };
    if (pictures.size() != 1 || !model.images.empty() || model.materials.size() != 1 ||
        !std::ranges::all_of(model.meshes, has_uvs))
        return;
    const std::string name = pictures.front().filename().string();
    model.images.push_back({name, read_file(pictures.front()), name});
    model.textures.push_back({0});
    Material& material = model.materials.front();
    material.slots.push_back(make_slot(SlotKind::base_color, 0));
    material.base_color = Material().base_color;
    character.warnings.push_back(
        {"", "texture-guessed",
         "it names no texture, so the only picture in its folder, " + name + ", was taken as its colour",
         "if that is wrong, move the picture away"});
}

}  // namespace

std::vector<Download> read_downloads(const MergeOptions& options) {
    std::vector<Path> files = files_to_read(options);
    const Path root = root_of(options.source);
    std::vector<Download> downloads(files.size());
    std::vector<Merit> merits(files.size());
    // Each may hold its own copy of the mesh and textures, which is let go at once.
    parallel_for(files.size(), [&](std::size_t i) {
        Download download = read_download(files[i], root);
        merits[i] = merit_of(download);
        downloads[i] = {files[i], make_clip_file(download.model, std::move(download.model.clips))};
    });
    Path chosen = files[std::ranges::max_element(merits) - merits.begin()];
    if (!options.character.empty())
        chosen = fs::exists(root / options.character) ? root / options.character : options.character;
    Download character = read_download(chosen, root);
    if (drawn_triangles(character.model) == 0) {
        throw Error({(options.character.empty() ? options.source : chosen).string(), "no-character",
                     "there is no mesh in it to be the character",
                     "download the character too, with its skin, or name it with --character"});
    }
    if (has_extension(chosen, {".fbx"}) && fs::is_directory(options.source)) use_lone_picture(root, character);
    std::erase_if(downloads, [&](const Download& download) { return fs::equivalent(download.path, chosen); });
    downloads.insert(downloads.begin(), std::move(character));
    return downloads;
}

}  // namespace shipshape
