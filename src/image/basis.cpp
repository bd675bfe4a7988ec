#include "image/basis.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <basisu/encoder/basisu_bc7enc.h>
#include <basisu/encoder/basisu_comp.h>
#include <basisu/encoder/basisu_uastc_enc.h>
#include <basisu/transcoder/basisu_transcoder.h>
#include <fmt/format.h>
#include <zstd.h>

#include "image/ktx2.h"
#include "image/refusal.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

// At effort 2, ETC1S takes 1.8 times as long for 0.2 dB.
constexpr int etc1s_quality = 128;
/// At 255 it takes up to twice as long, for 0.3 dB and a sixth more bytes.
constexpr int fine_etc1s_quality = 200;

/// A block's squared error, in eight-bit steps, at about 44 dB.
constexpr int good_block_error = 128;

constexpr std::size_t block_rows_a_job = 16;

/// 4 x 4 texels of RGBA.
using Block = std::array<std::uint8_t, 64>;

struct BlockHash {
    std::size_t operator()(const Block& block) const { return std::hash<std::string_view>()(text_of(block)); }
};

/// What `basisu_encoder_init` does, less the tables of the HDR and ASTC encoders, which take 0.15 s in every run.
void start_basis() {
    static std::once_flag once;
    std::call_once(once, [] {
        basisu::detect_sse41();
        basist::basisu_transcoder_init();
        basisu::pack_etc1_solid_color_init();
        basisu::bc7enc_compress_block_init();
        basisu::interval_timer::init();
        basisu::g_library_initialized = true;
    });
}

basisu::image to_basis(const Pixels& pixels) {
    return {pixels.rgba.data(), static_cast<std::uint32_t>(pixels.width), static_cast<std::uint32_t>(pixels.height), 4};
}

/// Repeats the last row and column where the block overhangs the picture.
Block block_at(const Pixels& pixels, std::size_t column, std::size_t row) {
    const auto width = static_cast<std::size_t>(pixels.width);
    const auto height = static_cast<std::size_t>(pixels.height);
    Block block;
    for (std::size_t texel = 0; texel < 16; ++texel) {
        const std::size_t x = std::min((column * 4) + (texel % 4), width - 1);
        const std::size_t y = std::min((row * 4) + (texel / 4), height - 1);
        std::copy_n(&pixels.rgba[((y * width) + x) * 4], 4, &block[texel * 4]);
    }
    return block;
}

int squared_error(const basist::uastc_block& encoded, const Block& texels) {
    std::array<basist::color32, 16> decoded{};
    basist::unpack_uastc(encoded, decoded.data(), false);
    int sum = 0;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const int change = decoded[i / 4][i % 4] - texels[i];
        sum += change * change;
    }
    return sum;
}

/// Level 0 takes a fifth of the time of level 1, and does as well on a smooth block. Level 2 takes four times as long
/// again, for 0.35 dB.
basist::uastc_block encode_block(const Block& texels, Effort effort) {
    basist::uastc_block encoded{};
    const auto encode = [&](std::uint32_t level) {
        basisu::encode_uastc(texels.data(), encoded, level | basisu::cPackUASTCETC1FastestHints);
    };
    encode(effort == Effort::best ? basisu::cPackUASTCLevelDefault : basisu::cPackUASTCLevelFastest);
    if (effort == Effort::usual && squared_error(encoded, texels) > good_block_error)
        encode(basisu::cPackUASTCLevelFaster);
    return encoded;
}

Bytes deflate_zstd(ByteView bytes, int level) {
    Bytes packed(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) encoder_failed("Zstandard", ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

}  // namespace

Pixels decode_ktx2(ByteView bytes) {
    return std::move(decode_ktx2_levels(bytes, 1).front());
}

std::vector<Pixels> decode_ktx2_levels(ByteView bytes, int most) {
    // Basis trusts some offsets that this checks.
    const Ktx2Layout layout = read_ktx2_layout(bytes);
    start_basis();
    basist::ktx2_transcoder transcoder;
    if (!transcoder.init(bytes.data(), static_cast<std::uint32_t>(bytes.size())) || !transcoder.start_transcoding()) {
        refuse_damaged_image("the KTX2's format descriptor, metadata or codebook is not valid");
    }
    std::vector<Pixels> levels;
    for (int level = 0; level < std::clamp(layout.levels, 1, most); ++level) {
        Pixels& pixels =
            levels.emplace_back(blank_pixels(std::max(layout.width >> level, 1), std::max(layout.height >> level, 1)));
        if (!transcoder.transcode_image_level(level, 0, 0, pixels.rgba.data(), pixels.rgba.size() / 4,
                                              basist::transcoder_texture_format::cTFRGBA32))
            refuse_damaged_image(fmt::format("level {} of the KTX2 does not decode", level));
    }
    return levels;
}

Bytes encode_etc1s_ktx2(std::span<const Pixels* const> levels, bool srgb, Effort effort, bool is_fine) {
    start_basis();
    basisu::job_pool this_thread_only(1);
    basisu::basis_compressor_params params;
    params.m_pJob_pool = &this_thread_only;
    params.m_multithreading = false;
    params.m_status_output = false;
    params.m_create_ktx2_file = true;
    params.set_format_mode(basist::basis_tex_format::cETC1S);
    params.set_srgb_options(srgb);
    params.m_quality_level = is_fine ? fine_etc1s_quality : etc1s_quality;
    // Weighing luma far above chroma, as it does for sRGB, loses a quarter of a decibel and leaves blotches of hue.
    params.m_perceptual = false;
    params.m_etc1s_compression_level = by_effort(effort, 0, 1, 2);
    params.m_source_images.push_back(to_basis(*levels.front()));
    if (levels.size() > 1) params.m_source_mipmap_images.resize(1);
    for (const Pixels* level : levels.subspan(1)) params.m_source_mipmap_images[0].push_back(to_basis(*level));

    basisu::basis_compressor compressor;
    if (!compressor.init(params)) encoder_failed("ETC1S", "its settings were refused");
    if (const auto status = compressor.process(); status != basisu::basis_compressor::cECSuccess) {
        encoder_failed("ETC1S", fmt::format("error {}", static_cast<int>(status)));
    }
    Bytes file(compressor.get_output_ktx2_file().begin(), compressor.get_output_ktx2_file().end());
    tag_color_space(file, srgb);
    return file;
}

Bytes encode_uastc_level(const Pixels& pixels, Effort effort) {
    start_basis();
    const std::size_t columns = (static_cast<std::size_t>(pixels.width) + 3) / 4;
    const std::size_t rows = (static_cast<std::size_t>(pixels.height) + 3) / 4;
    std::vector<basist::uastc_block> blocks(columns * rows);
    parallel_for((rows + block_rows_a_job - 1) / block_rows_a_job, [&](std::size_t job) {
        // Palettes and the empty parts of atlases repeat a few blocks many times.
        std::unordered_map<Block, std::size_t, BlockHash> first_seen;
        const std::size_t end = std::min((job + 1) * block_rows_a_job, rows) * columns;
        for (std::size_t i = job * block_rows_a_job * columns; i < end; ++i) {
            const auto [seen, is_new] = first_seen.try_emplace(block_at(pixels, i % columns, i / columns), i);
            blocks[i] = is_new ? encode_block(seen->first, effort) : blocks[seen->second];
        }
    });
    return deflate_zstd(bytes_of(blocks), by_effort(effort, 1, 6, 19));
}

}  // namespace shipshape
