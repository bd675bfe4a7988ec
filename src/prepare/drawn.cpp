#include "prepare/drawn.h"

#include "base/file_kind.h"
#include "base/hash.h"
#include "base/text.h"

namespace shipshape {

std::optional<DrawnSource> as_drawn_source(const Path& file, const Path& root, const Path& relative,
                                           Problems& warnings) {
    const std::string name = relative.generic_string();
    if (!lower_case(name).ends_with(sprite_suffix)) return std::nullopt;
    Json json;
    // One that cannot be read is left for its own build to report.
    const bool is_read = !attempt("", [&] { json = parse_json(read_file(file).view()); });
    if (is_read && !(json.is_object() && (json.contains("cells") || json.value("format", Json()) == sprite_format))) {
        warnings.push_back({file.string(), "not-a-sprite", "it is not in Shipshape's sprite format, and is passed over",
                            "if it is Aseprite's export, import it with shipshape sprites"});
        return std::nullopt;
    }
    return DrawnSource{name.substr(0, name.size() - std::string_view(sprite_suffix).size()), file, root, name};
}

DrawnFiles prepare_drawn(const DrawnSource& source) {
    return about_file(source.file.string(), [&] {
        if (from_json_text(json_string(source.relative)) != source.relative)
            fail("its path is not UTF-8, so a manifest cannot name it", "rename it");
        const Blob text = read_file(source.file);
        refuse_placeholder(text.view(), "the file");
        const Json json = parse_json(text.view());
        SpriteSet set = with_sheets(read_sprite(json), source.file, source.root);
        Hasher hash;
        hash.add(write_sprite(set.sprite));
        for (const Blob& sheet : set.colors.sheets) hash.add(sheet.view());
        for (const Blob& mask : set.team_masks.sheets) hash.add(mask.view());
        DrawnFiles drawn{{source.relative, hash.hex()}};
        drawn.listing.sprite = name_files(set, source.id, Naming::hashed, drawn.files);
        return drawn;
    });
}

}  // namespace shipshape
