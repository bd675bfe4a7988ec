#include "gltf/glb.h"

#include <limits>

#include <fmt/format.h>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"

namespace shipshape {
namespace {

constexpr std::uint32_t glb_magic = 0x46546C67;
constexpr std::uint32_t json_chunk = 0x4E4F534A;
constexpr std::uint32_t binary_chunk = 0x004E4942;
constexpr std::size_t chunk_header = 8;
constexpr const char* fetch_again = "download or export it again";

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

void append_chunk(Bytes& file, std::uint32_t type, ByteView content, std::uint8_t padding) {
    append_value(file, static_cast<std::uint32_t>(padded(content.size())));
    append_value(file, type);
    append(file, content);
    file.resize(padded(file.size()), padding);
}

}  // namespace

GlbLengths read_glb_lengths(ByteView start) {
    refuse_placeholder(start, "the file");
    if (file_kind(start) != FileKind::glb) fail("it is not a GLB: it does not begin with \"glTF\"", fetch_again);
    if (start.size() < glb_json_offset) fail("the file is truncated: it ends inside its header", fetch_again);
    if (const auto version = load<std::uint32_t>(start, 4); version != 2) {
        fail(fmt::format("it is a GLB of version {}, and only version 2 is read", version), "export it as glTF 2.0");
    }
    const GlbLengths lengths{load<std::uint32_t>(start, 8), load<std::uint32_t>(start, 12)};
    if (load<std::uint32_t>(start, 16) != json_chunk) fail("its first chunk is not JSON", fetch_again);
    if (glb_json_offset + lengths.json > lengths.file) {
        fail("the file is truncated or damaged: its JSON chunk runs past its end", fetch_again);
    }
    return lengths;
}

GlbChunks split_glb(const Blob& file) {
    const GlbLengths lengths = read_glb_lengths(file.view());
    if (lengths.file > file.size()) {
        fail(fmt::format("the file is truncated: it has {} of its {} bytes", grouped(file.size()),
                         grouped(lengths.file)),
             fetch_again);
    }
    GlbChunks chunks{file.slice(glb_json_offset, lengths.json), {}};
    const std::size_t at = glb_json_offset + lengths.json;
    if (at + chunk_header > lengths.file || load<std::uint32_t>(file.view(), at + 4) != binary_chunk) return chunks;
    const std::size_t length = load<std::uint32_t>(file.view(), at);
    if (at + chunk_header + length > lengths.file) {
        fail("the file is truncated or damaged: its binary chunk runs past its end", fetch_again);
    }
    chunks.binary = file.slice(at + chunk_header, length);
    return chunks;
}

Bytes join_glb(std::string_view json, ByteView binary) {
    const std::size_t size =
        glb_json_offset + padded(json.size()) + (binary.empty() ? 0 : chunk_header + padded(binary.size()));
    if (size > std::numeric_limits<std::uint32_t>::max())
        fail("a GLB cannot hold 4 GB", "split it into smaller models");
    Bytes file;
    file.reserve(size);
    for (const std::uint32_t word : {glb_magic, 2U, static_cast<std::uint32_t>(size)}) append_value(file, word);
    append_chunk(file, json_chunk, bytes_of(json), ' ');
    if (!binary.empty()) append_chunk(file, binary_chunk, binary, 0);
    return file;
}

}  // namespace shipshape
