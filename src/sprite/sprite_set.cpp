#include "sprite/sprite_set.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "image/image.h"

namespace shipshape {
namespace {

Blob read_sheet(std::string name, const Path& folder, const Path& root) {
    std::ranges::replace(name, '\\', '/');
    const Path path = folder / name;
    if (name.find('\0') != std::string::npos || (!is_inside(path, root) && !is_inside(path, folder)))
        fail(fmt::format("sheet {} is outside the source folder", name),
             "put it beside this file, and name it by a relative path");
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        fail(fmt::format("sheet {} is missing", name), "put it beside this file; upper and lower case must match");
    Blob bytes = read_file(path);
    refuse_placeholder(bytes.view(), "sheet " + name);
    const FileKind kind = file_kind(bytes.view());
    if (kind != FileKind::png && kind != FileKind::webp && kind != FileKind::avif)
        fail(fmt::format("sheet {} is not a PNG, WebP or AVIF image", name), "save it as one of those");
    about_image({.label = name}, [&] { check_image(bytes.view()); });
    return bytes;
}

}  // namespace

SpriteSet with_sheets(Sprite sprite, const Path& file, const Path& root) {
    SpriteSet set{std::move(sprite)};
    std::vector<ImageHeader> headers;
    for (const std::string& name : set.sprite.sheets) {
        set.sheets.push_back(read_sheet(name, std::filesystem::absolute(file).parent_path(), root));
        headers.push_back(read_image_header(set.sheets.back().view()));
    }
    for (const SpriteCell& cell : set.sprite.cells) {
        const ImageHeader& sheet = headers[cell.sheet];
        if (cell.x + cell.width <= sheet.width && cell.y + cell.height <= sheet.height) continue;
        fail(fmt::format("cell {} reaches to ({}, {}), and sheet {} is only {} × {} pixels", json_string(cell.id),
                         cell.x + cell.width, cell.y + cell.height, set.sprite.sheets[cell.sheet], sheet.width,
                         sheet.height),
             "correct the cell, or export the sheet and its data together");
    }
    return set;
}

ManifestSprite name_files(SpriteSet& set, const std::string& id, Naming naming, std::map<std::string, Blob>& files) {
    ManifestSprite listing;
    const auto add = [&](const std::string& role, const Blob& bytes) {
        const std::string_view type = image_mime_type(file_kind(bytes.view()));
        const std::string_view extension = type.empty() ? "json" : type.substr(type.find('/') + 1);
        const std::string stem = id + "." + role;
        const std::string path = naming == Naming::hashed ? hashed_name(stem, bytes.view(), extension)
                                                          : fmt::format("{}.{}", stem, extension);
        listing.bytes += bytes.size();
        return files.emplace(path, bytes).first->first;
    };
    set.sprite.sheets.clear();
    for (const Blob& sheet : set.sheets) {
        listing.sheets.push_back(add(fmt::format("sheet-{}", listing.sheets.size()), sheet));
        set.sprite.sheets.push_back(Path(listing.sheets.back()).filename().string());
    }
    listing.path = add("sprite", blob_of(write_sprite(set.sprite)));
    if (set.portrait.size() > 0) listing.portrait = add("portrait", set.portrait);
    if (set.icon.size() > 0) listing.icon = add("icon", set.icon);
    return listing;
}

}  // namespace shipshape
