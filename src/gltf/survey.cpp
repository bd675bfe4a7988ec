#include "gltf/survey.h"

#include <algorithm>

#include "base/field.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "gltf/glb.h"
#include "gltf/vocabulary.h"

namespace shipshape {

Survey survey_gltf(const Path& path) {
    constexpr std::uint64_t image_start_bytes = 32'768;
    constexpr std::size_t chunk_header_bytes = 8;
    const Blob start = read_file_part(path, 0, glb_json_offset);
    const bool is_binary = file_kind(start.view()) == FileKind::glb;
    const Blob text =
        is_binary ? read_file_part(path, glb_json_offset, read_glb_lengths(start.view()).json) : read_file(path);
    const Json json = parse_json(text.view());
    const Field root(json, damaged_model_remedy);

    Survey survey{std::filesystem::file_size(path)};
    for (const Field& mesh : root["meshes"].items()) {
        for (const Field& primitive : mesh["primitives"].items()) {
            const Field accessor = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
            if (accessor)
                survey.triangles +=
                    std::min(root["accessors"].item(accessor.whole())["count"].whole(), limits::accessor_elements) / 3;
        }
    }
    for (const Field& clip : root["animations"].items()) survey.tracks += clip["channels"].size();
    for (const Field& image : root["images"].items()) {
        Blob& bytes = survey.image_starts.emplace_back();
        if (!is_binary || !image["bufferView"]) continue;
        const Field view = root["bufferViews"].item(image["bufferView"].whole());
        bytes =
            read_file_part(path, glb_json_offset + text.size() + chunk_header_bytes + view["byteOffset"].whole_or(0),
                           std::min(view["byteLength"].whole(), image_start_bytes));
    }
    return survey;
}

}  // namespace shipshape
