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
    const Path folder = std::filesystem::absolute(file).parent_path();
    for (const std::string& name : set.sprite.sheets) {
        set.colors.sheets.push_back(read_sheet(name, folder, root));
        headers.push_back(read_image_header(set.colors.sheets.back().view()));
    }
    for (const std::string& name : set.sprite.team_masks) {
        const ImageHeader& sheet = headers[set.team_masks.sheets.size()];
        const ImageHeader mask =
            read_image_header(set.team_masks.sheets.emplace_back(read_sheet(name, folder, root)).view());
        if (mask.width != sheet.width || mask.height != sheet.height)
            fail("the team mask " + name + " is not of its sheet's size",
                 fmt::format("make it {} × {} pixels", sheet.width, sheet.height));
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
    const auto add_images = [&](const SpriteImages& images, const std::string& suffix, auto& paths) {
        std::vector<std::string> names;
        for (const Blob& sheet : images.sheets) {
            paths.sheets.push_back(add(fmt::format("sheet-{}{}", names.size(), suffix), sheet));
            names.push_back(Path(paths.sheets.back()).filename().string());
        }
        if (images.portrait.size() > 0) paths.portrait = add("portrait" + suffix, images.portrait);
        if (images.icon.size() > 0) paths.icon = add("icon" + suffix, images.icon);
        return names;
    };
    set.sprite.sheets = add_images(set.colors, "", listing);
    set.sprite.team_masks = add_images(set.team_masks, "-team", listing.team);
    listing.team.brightness = set.sprite.team_brightness;
    listing.path = add("sprite", blob_of(write_sprite(set.sprite)));
    return listing;
}

}  // namespace shipshape
