#include "texture/encode.h"

#include <algorithm>

#include "image/avif.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/ktx2.h"
#include "image/png.h"
#include "image/webp.h"
#include "texture/alpha.h"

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

/// Every mask is made of flat colours, so only its UVs tell whether it is a palette's.
bool fills_an_atlas(const UvTriangles& islands) {
    double area = 0;
    for (const auto& [a, b, c] : islands) area += std::abs((b - a).cross(c - a)) / 2;
    return area > 0.25;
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

}  // namespace

bool is_ktx2(ImageCodec codec) {
    return codec <= ImageCodec::ktx2_uastc;
}

ImageEncoder::ImageEncoder(Blob source, Pixels pixels, ImageUse use, const UvTriangles& islands, Effort effort)
    : source_(std::move(source)), use_(use), effort_(effort), whole_(extent_of(pixels)) {
    if (use.alpha == AlphaUse::unused) make_opaque(pixels);
    if (use.alpha != AlphaUse::unused && is_opaque(pixels)) use_.alpha = AlphaUse::unused;
    is_palette_ =
        source_.size() > 0 && shipshape::is_palette(pixels, use.nearest) && !(use.is_mask && fills_an_atlas(islands));
    if (use_.alpha == AlphaUse::cutout || use_.alpha == AlphaUse::blend) spread_visible_color(pixels, use_);
    is_hurt_by_etc1s_ = hurt_by_shared_chroma(pixels, 4) ||
                        (use_.alpha == AlphaUse::cutout && outline_share(pixels, use_.cutoff) > fine_outline_share);
    // A game may move a palette's UVs to another colour, so all of it is kept.
    const Filter filter =
        is_palette_ ? Filter{use_, Kernel::area, find_cell_walls(pixels)} : Filter{use_, Kernel::sharp};
    const bool has_islands = !is_palette_ && use_.alpha == AlphaUse::unused && mark_islands(pixels, islands);
    pyramid_.emplace(std::move(pixels), filter, has_islands);
}

bool ImageEncoder::hurt_by_shared_chroma(const Pixels& pixels, int block) const {
    if (is_palette_ || use_.role == TextureRole::normal) return true;
    return shared_chroma_error(pixels, block) >
           (use_.role == TextureRole::color ? color_chroma_limit : data_chroma_limit);
}

ImageCodec ImageEncoder::usual(ImageCodec codec) const {
    if (codec != ImageCodec::ktx2_auto || is_palette_) return codec;
    // ETC1S is slow at any effort, and at its least it misses bounds that then take more work to meet.
    return is_hurt_by_etc1s_ || effort_ == Effort::fast ? ImageCodec::ktx2_uastc : ImageCodec::ktx2_etc1s;
}

Extent ImageEncoder::extent(const ImageFormat& format) const {
    return tier_extent(whole_, format.longest_side, format.codec);
}

std::vector<const Pixels*> ImageEncoder::levels(const ImageFormat& format) {
    std::vector<const Pixels*> chain{&pyramid_->at(extent(format))};
    while (is_ktx2(format.codec) && extent_of(*chain.back()) != Extent{1, 1})
        chain.push_back(&pyramid_->at(halved(extent_of(*chain.back()))));
    return chain;
}

bool ImageEncoder::reuses_source(const ImageFormat& format) const {
    return extent(format) == whole_ && reusable(source_, use_, format.codec).has_value();
}

Bytes ImageEncoder::encode_flat(const Pixels& pixels, ImageCodec codec) const {
    const bool srgb = use_.role == TextureRole::color;
    if (codec == ImageCodec::webp) {
        // Lossy WebP weights chroma by alpha, which is wrong when alpha is not coverage.
        const bool lossless =
            is_palette_ || use_.alpha == AlphaUse::data || shared_chroma_error(pixels, 2) > webp_chroma_limit;
        return encode_webp(pixels, {.quality = srgb ? 85 : 90, .lossless = lossless, .effort = effort_});
    }
    if (codec == ImageCodec::avif)
        return encode_avif(pixels,
                           {.quality = srgb ? 70 : 80, .lossless = is_palette_, .srgb = srgb, .effort = effort_});
    const bool may_be_jpeg =
        source_.size() == 0 ? use_.alpha == AlphaUse::unused : file_kind(source_.view()) == FileKind::jpeg;
    if (!may_be_jpeg) return encode_png(pixels);
    return encode_jpeg(pixels, {.full_chroma = hurt_by_shared_chroma(pixels, 2)});
}

Bytes ImageEncoder::encode_uastc(const ImageFormat& format) {
    const std::vector<const Pixels*> chain = levels(format);
    std::vector<ByteView> encoded;
    encoded.reserve(chain.size());
    for (const Pixels* level : chain)
        encoded.emplace_back(uastc_levels_.get(extent_of(*level), [&] { return encode_uastc_level(*level, effort_); }));
    const Pixels& top = *chain.front();
    Bytes file = write_uastc_ktx2({.format = BasisFormat::uastc,
                                   .width = top.width,
                                   .height = top.height,
                                   .srgb = use_.role == TextureRole::color,
                                   .has_alpha = use_.alpha != AlphaUse::unused},
                                  encoded);
    const bool may_be_png = format.codec == ImageCodec::ktx2_auto && top.width * top.height <= small_palette_texels;
    return may_be_png && share_changed(decode_ktx2(file), top, shifted_steps) > shifted_share ? encode_png(top) : file;
}

const Blob& ImageEncoder::encode(const ImageFormat& format) {
    return files_.get({extent(format), format.codec}, [&] {
        if (reuses_source(format)) return *reusable(source_, use_, format.codec);
        const ImageCodec codec = usual(format.codec);
        if (codec == ImageCodec::ktx2_etc1s || codec == ImageCodec::ktx2_fine_etc1s)
            return Blob(encode_etc1s_ktx2(levels(format), use_.role == TextureRole::color, effort_,
                                          codec == ImageCodec::ktx2_fine_etc1s));
        return Blob(is_ktx2(codec) ? encode_uastc({format.longest_side, codec})
                                   : encode_flat(*levels(format).front(), codec));
    });
}

}  // namespace shipshape
