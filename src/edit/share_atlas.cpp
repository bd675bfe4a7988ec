#include "edit/share_atlas.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/json.h"
#include "geometry/shelf_packing.h"
#include "gltf/material_json.h"
#include "image/png.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr int longest_small_side = 256;

/// The best tier keeps an atlas of this side whole, and the lightest still has a texel of this gutter.
constexpr int longest_atlas_side = 1024;
constexpr int gutter = 8;

/// Of a texel. Exporters put a UV that should be 1 a little past it.
constexpr float uv_slack = 0.25F / longest_small_side;

constexpr const char* uv_name = "TEXCOORD_0";

/// Those that tile, and those that something but their own UVs can change.
std::set<int> unpackable_materials(const Model& model) {
    std::set<int> materials;
    bool is_switched = false;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const Attribute* uvs = find(primitive.attributes, uv_name);
            const bool is_inside = uvs != nullptr && std::ranges::all_of(uvs->values, [](float uv) {
                                       return uv >= -uv_slack && uv <= 1 + uv_slack;
                                   });
            const auto moves_uvs = [](const Attributes& morph) { return find(morph, uv_name) != nullptr; };
            if (!is_inside || std::ranges::any_of(primitive.morphs, moves_uvs)) materials.insert(primitive.material);
            is_switched |= !primitive.carried.extensions.empty();
        }
    }
    for (const Clip& clip : model.clips) {
        is_switched |= std::ranges::any_of(clip.tracks,
                                           [](const Track& track) { return track.pointer.starts_with("/materials/"); });
    }
    for (int material = 0; is_switched && material < std::ssize(model.materials); ++material)
        materials.insert(material);
    return materials;
}

struct AtlasMember {
    int material = -1;
    Size2 size{};  ///< Of its largest texture, of which the others are whole fractions.
};

/// Without tangents, an engine takes the strength of its bumps from the UVs, so both axes must be scaled alike.
bool has_normal_map(const Material& material) {
    return std::ranges::find(material.slots, TextureRole::normal, &TextureSlot::role) != material.slots.end();
}

/// What two materials must have in common to share atlases; empty for one that cannot.
std::string compatibility_key(const Model& model, AtlasMember& member) {
    const Material& material = model.materials[member.material];
    if (material.slots.empty() || !material.extras.empty()) return "";
    Json json = write_material(material);
    json.erase("name");
    std::vector<ImageHeader> headers;
    for (const TextureSlot& slot : material.slots) {
        Json& info = json[Json::json_pointer(slot.pointer)];
        const Texture& texture = model.textures[slot.texture];
        if (slot.uv_set != 0 || info.contains("extensions") || texture.image < 0) return "";
        info["index"] = texture.sampling.nearest;
        info.erase("texCoord");
        const ImageHeader& header = headers.emplace_back(read_image_header(model.images[texture.image].bytes.view()));
        member.size = {std::max(member.size[0], header.width), std::max(member.size[1], header.height)};
    }
    if (has_normal_map(material) && member.size[0] != member.size[1]) return "";
    const auto divides = [&](const ImageHeader& header) {
        return member.size[0] % header.width == 0 && member.size[1] % header.height == 0;
    };
    return std::ranges::max(member.size) <= longest_small_side && std::ranges::all_of(headers, divides)
               ? to_json_text(json)
               : "";
}

/// A whole number of gutters, so that no mip level down to the lightest tier's mixes two cells.
Size2 cell_size(const Size2& size) {
    const auto padded = [](int side) { return (side + (3 * gutter) - 1) / gutter * gutter; };
    return {padded(size[0]), padded(size[1])};
}

/// The two texels of a row or a column that a sampler would mix, and the share of the second.
struct Taps {
    std::size_t first;
    std::size_t second;
    double share;
};

/// For the middle of texel `at`, of `side` that stand for the image's `own`.
Taps taps_at(int at, int side, int own, const Texture& texture) {
    const auto within = [&](int texel) {
        return static_cast<std::size_t>(texture.sampling.repeats() ? ((texel % own) + own) % own
                                                                   : std::clamp(texel, 0, own - 1));
    };
    const double place = ((at + 0.5) * own / side) - (texture.sampling.nearest ? 0 : 0.5);
    const int first = static_cast<int>(std::floor(place));
    return {within(first), within(first + 1), texture.sampling.nearest ? 0 : place - first};
}

/// The cell holds what a sampler would have found, and its gutter what lies beyond the edge.
void paint_cell(const Pixels& source, const Texture& texture, const Size2& size, const ShelfPlace& place,
                Pixels& atlas) {
    const Size2 cell = cell_size(size);
    for (int y = 0; y < cell[1]; ++y) {
        const Taps rows = taps_at(y - gutter, size[1], source.height, texture);
        for (int x = 0; x < cell[0]; ++x) {
            const Taps columns = taps_at(x - gutter, size[0], source.width, texture);
            std::uint8_t* texel =
                &atlas.rgba[4 * ((static_cast<std::size_t>(place.top + y) * atlas.width) + place.left + x)];
            for (std::size_t c = 0; c < 4; ++c) {
                const auto along = [&](std::size_t row) {
                    const std::uint8_t* line = &source.rgba[(4 * row * source.width) + c];
                    return std::lerp(line[4 * columns.first], line[4 * columns.second], columns.share);
                };
                texel[c] = static_cast<std::uint8_t>(
                    std::lround(std::lerp(along(rows.first), along(rows.second), rows.share)));
            }
        }
    }
}

using UvMaps = std::map<int, Eigen::AffineCompact2f>;

/// One atlas for each slot, which all of `members` then read.
void fill_page(Model& model, const std::vector<std::pair<AtlasMember, ShelfPlace>>& members, const Size2& page,
               UvMaps& maps) {
    const std::vector<TextureSlot> slots = model.materials[members.front().first.material].slots;
    std::vector<Blob> atlases(slots.size());
    parallel_for(slots.size(), [&](std::size_t slot) {
        Pixels atlas = blank_pixels(page[0], page[1]);
        // Unused space is a flat normal, and opaque, so that no encoder spends bits on alpha for its sake.
        for (std::size_t i = 0; i < atlas.rgba.size(); ++i) atlas.rgba[i] = i % 4 < 2 ? 128 : 255;
        for (const auto& [member, place] : members) {
            const Texture& texture = model.textures[model.materials[member.material].slots[slot].texture];
            const Image& image = model.images[texture.image];
            about_image(image,
                        [&] { paint_cell(decode_image(image.bytes.view()), texture, member.size, place, atlas); });
        }
        atlases[slot] = Blob(encode_png(atlas));
    });
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        Texture texture = model.textures[slots[slot].texture];
        texture.image = static_cast<int>(model.images.size());
        model.images.push_back({"atlas", atlases[slot], "atlas"});
        for (const auto& [member, place] : members)
            model.materials[member.material].slots[slot].texture = static_cast<int>(model.textures.size());
        model.textures.push_back(std::move(texture));
    }
    const Eigen::Vector2f whole(page[0], page[1]);
    for (const auto& [member, place] : members) {
        maps[member.material] =
            Eigen::Translation2f(Eigen::Vector2f(place.left + gutter, place.top + gutter).cwiseQuotient(whole)) *
            Eigen::Scaling(Eigen::Vector2f(member.size[0], member.size[1]).cwiseQuotient(whole).eval());
    }
}

void move_uvs(Model& model, const UvMaps& maps) {
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            const auto map = maps.find(primitive.material);
            if (map == maps.end()) continue;
            Attribute& uvs = *find(primitive.attributes, uv_name);
            for (std::size_t v = 0; v < uvs.count(); ++v) {
                Eigen::Map<Eigen::Vector2f> uv(uvs.at(v).data());
                uv = map->second * Eigen::Vector2f(uv);
            }
        }
    }
}

std::set<int> used_textures(const Model& model) {
    std::set<int> used;
    for (const Material& material : model.materials) {
        for (const TextureSlot& slot : material.slots) used.insert(slot.texture);
    }
    return used;
}

/// An image that no texture reads is not shipped.
void drop_textures(Model& model, const std::set<int>& were_used) {
    const std::set<int> used = used_textures(model);
    std::vector<int> renumbered;
    std::vector<Texture> kept;
    for (int texture = 0; texture < std::ssize(model.textures); ++texture) {
        renumbered.push_back(static_cast<int>(kept.size()));
        if (used.contains(texture) || !were_used.contains(texture)) kept.push_back(model.textures[texture]);
    }
    model.textures = std::move(kept);
    for (Material& material : model.materials) {
        for (TextureSlot& slot : material.slots) slot.texture = renumbered[slot.texture];
    }
}

}  // namespace

std::vector<int> share_atlases(Model& model, const std::set<int>& materials) {
    std::vector<int> firsts(model.materials.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    const std::set<int> unpackable = unpackable_materials(model);
    std::map<std::string, std::vector<AtlasMember>> groups;
    for (const int material : materials) {
        AtlasMember member{material};
        const std::string key = material < 0 || unpackable.contains(material) ? "" : compatibility_key(model, member);
        if (!key.empty()) groups[key].push_back(member);
    }
    const std::set<int> were_used = used_textures(model);
    UvMaps maps;
    for (const auto& [key, group] : groups) {
        std::vector<Size2> cells;
        cells.reserve(group.size());
        for (const AtlasMember& member : group) cells.push_back(cell_size(member.size));
        const ShelfPacking packing = pack_shelves(cells, longest_atlas_side);
        std::vector<std::vector<std::pair<AtlasMember, ShelfPlace>>> pages(packing.pages.size());
        for (std::size_t i = 0; i < group.size(); ++i)
            pages[packing.places[i].page].emplace_back(group[i], packing.places[i]);
        for (std::size_t page = 0; page < pages.size(); ++page) {
            if (pages[page].size() < 2) continue;
            Size2 size = packing.pages[page];
            if (has_normal_map(model.materials[group.front().material])) size.fill(std::ranges::max(size));
            fill_page(model, pages[page], size, maps);
            for (const auto& [member, place] : pages[page])
                firsts[member.material] = pages[page].front().first.material;
        }
    }
    move_uvs(model, maps);
    drop_textures(model, were_used);
    return firsts;
}

}  // namespace shipshape
