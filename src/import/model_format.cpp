#include "import/model_format.h"

#include <map>

#include "base/file_kind.h"
#include "base/text.h"

namespace shipshape {

std::optional<ModelFormat> format_named(const Path& path) {
    static const std::map<std::string, ModelFormat> formats{{".glb", ModelFormat::gltf}, {".gltf", ModelFormat::gltf},
                                                            {".vrm", ModelFormat::vrm},  {".fbx", ModelFormat::fbx},
                                                            {".obj", ModelFormat::obj},  {".zip", ModelFormat::zip}};
    const auto found = formats.find(lower_case(path.extension().string()));
    return found == formats.end() ? std::nullopt : std::optional(found->second);
}

ModelFormat format_of(const Path& path) {
    constexpr std::uint64_t enough_bytes = 256;
    const ModelFormat named = format_named(path).value_or(ModelFormat::gltf);
    switch (file_kind(read_file_part(path, 0, enough_bytes).view())) {
        case FileKind::zip: return ModelFormat::zip;
        case FileKind::fbx: return ModelFormat::fbx;
        case FileKind::glb: return named == ModelFormat::vrm ? named : ModelFormat::gltf;
        default: return named;
    }
}

}  // namespace shipshape
