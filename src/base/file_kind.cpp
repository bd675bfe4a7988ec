#include "base/file_kind.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace shipshape {

FileKind file_kind(ByteView bytes) {
    const std::string_view head = text_of(bytes).substr(0, 256);
    const auto has = [&](std::size_t offset, std::string_view magic) {
        return head.size() >= offset && head.substr(offset).starts_with(magic);
    };
    if (head.empty()) return FileKind::empty;
    if (has(0, "glTF")) return FileKind::glb;
    if (has(0, "\x89PNG")) return FileKind::png;
    if (has(0, "\xFF\xD8\xFF")) return FileKind::jpeg;
    if (has(0, "RIFF") && has(8, "WEBP")) return FileKind::webp;
    if (has(4, "ftyp") && head.substr(0, 64).find("avif") != std::string_view::npos) return FileKind::avif;
    if (has(0, "\xABKTX 20")) return FileKind::ktx2;
    if (has(0, "PK\x03\x04")) return FileKind::zip;
    if (has(0, "Kaydara FBX") || has(0, "; FBX")) return FileKind::fbx;

    const std::size_t start = std::min(head.find_first_not_of("\xEF\xBB\xBF \t\r\n"), head.size());
    const std::string text = lower_case(head.substr(start));
    if (text.starts_with("version https://git-lfs")) return FileKind::lfs_pointer;
    for (const char* tag : {"<!doctype", "<html", "<head", "<body", "<?xml", "<!--"}) {
        if (text.starts_with(tag)) return FileKind::html;
    }
    return FileKind::unknown;
}

std::string_view image_mime_type(FileKind kind) {
    switch (kind) {
        case FileKind::png: return "image/png";
        case FileKind::jpeg: return "image/jpeg";
        case FileKind::webp: return "image/webp";
        case FileKind::avif: return "image/avif";
        case FileKind::ktx2: return "image/ktx2";
        default: return "";
    }
}

void refuse_placeholder(ByteView bytes, std::string_view subject) {
    switch (file_kind(bytes)) {
        case FileKind::empty: fail(fmt::format("{} is empty (0 bytes)", subject), "download or export it again");
        case FileKind::lfs_pointer:
            fail(fmt::format("{} is a Git LFS pointer, not the data that it stands for", subject), "git lfs pull");
        case FileKind::html:
            fail(fmt::format("{} is an HTML page, probably a login or error page sent in its place", subject),
                 "download it again from the raw link");
        default: break;
    }
}

}  // namespace shipshape
