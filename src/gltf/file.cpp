#include "gltf/file.h"

#include <algorithm>
#include <charconv>
#include <memory>

#include <fmt/format.h>
#include <mbedtls/base64.h>

#include "base/error.h"
#include "base/field.h"
#include "base/file_kind.h"
#include "base/hash.h"
#include "base/text.h"
#include "gltf/glb.h"
#include "gltf/vocabulary.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

bool is_data_uri(std::string_view uri) {
    return lower_case(uri.substr(0, 5)) == "data:";
}

/// A `%` that begins no escape stands for itself.
std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string digits(text.substr(i + 1, 2));
        std::uint8_t byte = 0;
        const bool is_escape = text[i] == '%' && digits.size() == 2 &&
                               std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr == digits.data() + 2;
        decoded += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return decoded;
}

Bytes base64_decoded(std::string_view wrapped) {
    std::string text(wrapped);
    std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
    Bytes bytes(text.size() / 4 * 3);
    std::size_t size = 0;
    if (text.size() % 4 != 0 ||
        mbedtls_base64_decode(bytes.data(), bytes.size(), &size, bytes_of(text).data(), text.size()) != 0)
        fail("a data URI is truncated or is not valid base64", damaged_model_remedy);
    bytes.resize(size);
    return bytes;
}

/// Where a URI points, if that is under `root`, or under the model's `folder`, which may be linked into `root` from
/// elsewhere. Some exporters escape names and some do not, so both are tried.
Path locate(const std::string& uri, const Path& folder, const Path& root, std::string_view kind) {
    for (std::string name : {percent_decoded(uri), uri}) {
        std::ranges::replace(name, '\\', '/');
        const std::size_t colon = name.find(":/");
        const bool has_scheme = colon != std::string::npos && colon < name.find('/');
        if (has_scheme || name.starts_with("//") || name.find('\0') != std::string::npos ||
            (!is_inside(folder / name, root) && !is_inside(folder / name, folder))) {
            fail(
                fmt::format("{} {} is outside the source folder, and a model may not reach there", kind, uri),
                "put the file beside the model and name it by a relative path, or use a source folder that holds both");
        }
        if (std::error_code error; fs::is_regular_file(folder / name, error)) return folder / name;
    }
    fail(fmt::format("{} {} is missing", kind, uri), "put it beside the model; upper and lower case must match");
}

void load_resources(const Field& document, const Path& path, const Path& root, GltfFile& file) {
    std::map<Path, Blob> loaded;
    for (const auto& [list, kind] : {std::pair{"buffers", "buffer"}, std::pair{"images", "texture"}}) {
        for (const Field& item : document[list].items()) {
            const std::string uri = item["uri"].text_or("");
            if (uri.empty() || is_data_uri(uri) || item["extensions"][meshopt_extension]["fallback"].flag_or(false))
                continue;
            if (path.empty())
                fail(fmt::format("{} {} is not inside the file", kind, uri), "export one self-contained .glb");
            const Path location = fs::canonical(locate(uri, path.parent_path(), root, kind));
            const auto [entry, is_new] = loaded.try_emplace(location);
            if (is_new) {
                entry->second = read_file(location);
                refuse_placeholder(entry->second.view(), fmt::format("{} {}", kind, uri));
                file.bytes += entry->second.size();
                file.resource_paths.push_back(location);
            }
            file.resources[uri] = entry->second;
        }
    }
}

void refuse_other_formats(ByteView bytes) {
    refuse_placeholder(bytes, "the file");
    const FileKind kind = file_kind(bytes);
    if (kind == FileKind::zip)
        fail("it is a ZIP archive, not a glTF model", "name a .glb here; a ZIP can be only a source");
    if (kind == FileKind::fbx)
        fail("it is an FBX file, not a glTF model", "name a .glb here; an FBX can be only a source");
    const std::string_view start = text_of(bytes).substr(0, 4096);
    if (kind != FileKind::unknown || start.find_first_of("{[") == std::string_view::npos) {
        fail("it is not a glTF model: it holds neither a GLB header nor JSON", damaged_model_remedy);
    }
}

GltfFile open_bytes(const Blob& bytes, const Path& path, const Path& root) {
    GltfFile file{.json = bytes, .bytes = bytes.size()};
    const bool is_binary = file_kind(bytes.view()) == FileKind::glb;
    if (is_binary) {
        GlbChunks chunks = split_glb(bytes);
        file.json = std::move(chunks.json);
        file.binary = std::move(chunks.binary);
        file.hash = content_hash(bytes.view());
        // Most GLBs name no file, and an unchanged one need then never be parsed.
        if (text_of(file.json.view()).find("\"uri\"") == std::string_view::npos) return file;
    } else {
        refuse_other_formats(bytes.view());
    }
    const Json document = parse_json(file.json.view());
    if (!is_binary) file.hash = content_hash(bytes_of(to_json_text(document)));
    load_resources(Field(document, damaged_model_remedy), path, root, file);
    if (file.resources.empty()) return file;
    Hasher all;
    all.add(file.hash);
    for (const auto& [uri, resource] : file.resources) all.add(resource.view());
    file.hash = all.hex();
    return file;
}

}  // namespace

GltfFile open_gltf(const Path& path, const Path& root) {
    return open_bytes(read_file(path), fs::absolute(path), root);
}

GltfFile open_gltf(const Blob& bytes) {
    return open_bytes(bytes, {}, {});
}

Blob resolve_uri(const GltfFile& file, const std::string& uri) {
    if (const auto found = file.resources.find(uri); found != file.resources.end()) return found->second;
    const std::size_t comma = uri.find(',');
    if (!is_data_uri(uri) || comma == std::string::npos) {
        fail(fmt::format("the URI {} cannot be read", uri.substr(0, 80)), damaged_model_remedy);
    }
    const std::string_view payload = std::string_view(uri).substr(comma + 1);
    if (!uri.substr(0, comma).ends_with(";base64")) return blob_of(percent_decoded(payload));
    return Blob(base64_decoded(payload));
}

}  // namespace shipshape
