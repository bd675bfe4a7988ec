#include "texture/encode.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "image/avif.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/ktx2.h"
#include "image/png.h"
#include "image/webp.h"
#include "platform/threads.h"
#include "texture/alpha.h"
#include "texture/analysis.h"
#include "texture/pyramid.h"

namespace shipshape {
namespace {

// The most `shared_chroma_error` that is let pass, in eight-bit steps.
constexpr double color_chroma_limit = 6;
constexpr double data_chroma_limit = 3;
constexpr double webp_chroma_limit = 8;

// Past this `outline_share`, ETC1S's few alpha patterns change how much of a cut-out is covered.
constexpr double fine_outline_share = 0.05;

// A palette whose cells are smaller than a block ships as PNG, when that costs the GPU little.
constexpr int small_palette_texels = 256 * 256;
constexpr int shifted_steps = 8;
constexpr double shifted_share = 0.05;

/// What the choice of a codec's settings rests on.
struct Picture {
    ImageUse use;  ///< Alpha is `unused` also when it is 255 everywhere.
    FileKind source_kind = FileKind::unknown;
    bool palette = false;
    Effort effort = Effort::usual;

    [[nodiscard]] bool srgb() const { return use.role == TextureRole::color; }
};

bool is_ktx2(ImageCodec codec) {
    return codec == ImageCodec::ktx2_auto || codec == ImageCodec::ktx2_etc1s || codec == ImageCodec::ktx2_uastc;
}

Extent fit_within(Extent source, int longest_side) {
    const int longest = std::max(source.width, source.height);
    if (longest <= longest_side) return source;
    const auto scaled = [&](int side) { return std::max(((side * longest_side) + (longest / 2)) / longest, 1); };
    return {scaled(source.width), scaled(source.height)};
}

Extent tier_extent(Extent source, int longest_side, ImageCodec codec) {
    if (codec == ImageCodec::webp) return fit_within(source, std::min(longest_side, webp_longest_side));
    const Extent fitted = fit_within(source, longest_side);
    if (!is_ktx2(codec)) return fitted;
    const auto whole_blocks = [&](int side) { return std::max(std::min((side + 3) / 4, longest_side / 4), 1) * 4; };
    return {whole_blocks(fitted.width), whole_blocks(fitted.height)};
}

std::vector<Extent> mip_chain(Extent top) {
    std::vector<Extent> chain{top};
    while (chain.back() != Extent{1, 1}) chain.push_back(halved(chain.back()));
    return chain;
}

/// The source as it should ship at its own size, when it needs no encoding.
std::optional<Blob> reusable(const Blob& source, const ImageUse& use, ImageCodec codec) {
    const FileKind kind = file_kind(source.view());
    if (codec == ImageCodec::core && (kind == FileKind::png || kind == FileKind::jpeg)) return source;
    if (codec == ImageCodec::webp && kind == FileKind::webp) return source;
    if (codec == ImageCodec::avif && kind == FileKind::avif) return source;
    if (!is_ktx2(codec) || kind != FileKind::ktx2) return std::nullopt;

    const Ktx2Layout layout = read_ktx2_layout(source.view());
    const ImageCodec held = layout.format == BasisFormat::etc1s ? ImageCodec::ktx2_etc1s : ImageCodec::ktx2_uastc;
    if (codec != ImageCodec::ktx2_auto && codec != held) return std::nullopt;
    if (layout.levels != full_level_count(layout.width, layout.height)) return std::nullopt;
    // The wrong transfer function means that its mipmaps were filtered wrongly too.
    if (layout.srgb != (use.role == TextureRole::color)) return std::nullopt;
    Bytes tagged(source.view().begin(), source.view().end());
    tag_color_space(tagged, layout.srgb);
    return std::ranges::equal(tagged, source.view()) ? source : Blob(std::move(tagged));
}

/// Clears from `pixels` what must not reach a filter or a codec, and says what is left.
Picture prepare(Pixels& pixels, ImageUse use, FileKind source_kind, Effort effort) {
    if (use.alpha == AlphaUse::unused) make_opaque(pixels);
    if (is_opaque(pixels)) use.alpha = AlphaUse::unused;
    const bool palette = is_palette(pixels, use.nearest);
    if (use.alpha == AlphaUse::cutout || use.alpha == AlphaUse::blend) spread_visible_color(pixels, use);
    return {use, source_kind, palette, effort};
}

Filter filter_for(const Pixels& pixels, const Picture& picture) {
    if (!picture.palette) return {picture.use, Kernel::sharp};
    return {picture.use, Kernel::area, find_cell_walls(pixels)};
}

bool hurt_by_shared_chroma(const Pixels& pixels, const Picture& picture, int block) {
    if (picture.palette || picture.use.role == TextureRole::normal) return true;
    return shared_chroma_error(pixels, block) > (picture.srgb() ? color_chroma_limit : data_chroma_limit);
}

bool hurt_by_etc1s(const Pixels& pixels, const Picture& picture) {
    if (hurt_by_shared_chroma(pixels, picture, 4)) return true;
    return picture.use.alpha == AlphaUse::cutout && outline_share(pixels, picture.use.cutoff) > fine_outline_share;
}

Bytes encode_one_level(const Pixels& pixels, const Picture& picture, ImageCodec codec) {
    if (codec == ImageCodec::webp) {
        // Lossy WebP weights chroma by alpha, which is wrong when alpha is not coverage.
        const bool lossless = picture.palette || picture.use.alpha == AlphaUse::data ||
                              shared_chroma_error(pixels, 2) > webp_chroma_limit;
        return encode_webp(pixels,
                           {.quality = picture.srgb() ? 85 : 90, .lossless = lossless, .effort = picture.effort});
    }
    if (codec == ImageCodec::avif) {
        return encode_avif(pixels, {.quality = picture.srgb() ? 70 : 80,
                                    .lossless = picture.palette,
                                    .srgb = picture.srgb(),
                                    .effort = picture.effort});
    }
    if (picture.source_kind != FileKind::jpeg) return encode_png(pixels);
    return encode_jpeg(pixels, {.full_chroma = hurt_by_shared_chroma(pixels, picture, 2)});
}

Bytes encode_etc1s(const Pyramid& pyramid, Extent top, const Picture& picture) {
    std::vector<const Pixels*> levels;
    for (const Extent extent : mip_chain(top)) levels.push_back(&pyramid.at(extent));
    return encode_etc1s_ktx2(levels, picture.srgb(), picture.effort);
}

Bytes wrap_uastc(const std::map<Extent, Bytes>& encoded, Extent top, const Picture& picture) {
    std::vector<ByteView> levels;
    for (const Extent extent : mip_chain(top)) levels.emplace_back(encoded.at(extent));
    return write_uastc_ktx2({.format = BasisFormat::uastc,
                             .width = top.width,
                             .height = top.height,
                             .srgb = picture.srgb(),
                             .has_alpha = picture.use.alpha != AlphaUse::unused},
                            levels);
}

/// The file for each size.
using Files = std::map<Extent, Blob>;

/// Calls `encode` for each of `tiers`, side by side.
void encode_each(Files& files, std::span<const Extent> tiers, const std::function<Bytes(Extent)>& encode) {
    std::vector<Bytes> encoded(tiers.size());
    parallel_for(tiers.size(), [&](std::size_t i) { encoded[i] = encode(tiers[i]); });
    for (std::size_t i = 0; i < tiers.size(); ++i) files[tiers[i]] = Blob(std::move(encoded[i]));
}

/// For the codecs whose mipmaps the GPU makes.
void encode_flat_tiers(Files& files, Pixels pixels, const Picture& picture, ImageCodec codec,
                       std::span<const Extent> tiers) {
    const Filter filter = filter_for(pixels, picture);
    const Pyramid pyramid = build_pyramid(std::move(pixels), filter, tiers);
    encode_each(files, tiers, [&](Extent tier) { return encode_one_level(pyramid.at(tier), picture, codec); });
}

void encode_ktx2_tiers(Files& files, Pixels pixels, const Picture& picture, ImageCodec codec,
                       std::span<const Extent> tiers) {
    // Chosen once and from the source, so that a model keeps its look in every tier.
    const bool uastc =
        codec == ImageCodec::ktx2_uastc || (codec == ImageCodec::ktx2_auto && hurt_by_etc1s(pixels, picture));
    std::vector<Extent> extents;
    for (const Extent tier : tiers) std::ranges::copy(mip_chain(tier), std::back_inserter(extents));
    const Filter filter = filter_for(pixels, picture);
    const Pyramid pyramid = build_pyramid(std::move(pixels), filter, extents);
    if (!uastc) {
        encode_each(files, tiers, [&](Extent tier) { return encode_etc1s(pyramid, tier, picture); });
        return;
    }
    std::map<Extent, Bytes> levels;
    for (const auto& [extent, level] : pyramid) levels[extent] = encode_uastc_level(level, picture.effort);
    encode_each(files, tiers, [&](Extent tier) {
        Bytes file = wrap_uastc(levels, tier, picture);
        const bool may_be_png =
            codec == ImageCodec::ktx2_auto && picture.palette && tier.width * tier.height <= small_palette_texels;
        if (may_be_png && share_changed(decode_ktx2(file), pyramid.at(tier), shifted_steps) > shifted_share) {
            return encode_png(pyramid.at(tier));
        }
        return file;
    });
}

}  // namespace

std::vector<Blob> encode_texture_tiers(const Blob& source, const ImageUse& use, ImageCodec codec,
                                       std::span<const int> longest_sides, Effort effort) {
    // Even when every tier reuses the source: only decoding shows that it is whole.
    Pixels pixels = decode_image(source.view());
    const Extent whole = extent_of(pixels);

    Files files;
    if (std::optional<Blob> reused = reusable(source, use, codec)) files[whole] = std::move(*reused);
    std::vector<Extent> missing;
    for (const int side : longest_sides) {
        const Extent tier = tier_extent(whole, side, codec);
        if (files.try_emplace(tier).second) missing.push_back(tier);
    }
    if (!missing.empty()) {
        std::ranges::sort(missing, std::greater());  // The longest job starts first.
        const Picture picture = prepare(pixels, use, file_kind(source.view()), effort);
        const auto encode_tiers = is_ktx2(codec) ? encode_ktx2_tiers : encode_flat_tiers;
        encode_tiers(files, std::move(pixels), picture, codec, missing);
    }

    std::vector<Blob> encoded;
    encoded.reserve(longest_sides.size());
    for (const int side : longest_sides) encoded.push_back(files.at(tier_extent(whole, side, codec)));
    return encoded;
}

}  // namespace shipshape
