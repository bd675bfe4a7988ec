#include "image/ktx2.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "image/refusal.h"

namespace shipshape {
namespace {

// These three follow sections 3.1 to 3.10 of the KTX 2.0 specification.

struct FileHeader {
    std::array<std::uint8_t, 12> identifier{0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};
    std::uint32_t vk_format = 0;
    std::uint32_t type_size = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0;
    std::uint32_t layers = 0;
    std::uint32_t faces = 1;
    std::uint32_t levels = 0;
    std::uint32_t supercompression = 0;
    std::uint32_t descriptor_offset = 0;
    std::uint32_t descriptor_length = 0;
    std::uint32_t keys_offset = 0;
    std::uint32_t keys_length = 0;
    std::uint64_t codebook_offset = 0;
    std::uint64_t codebook_length = 0;
};

struct LevelEntry {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::uint64_t inflated_length = 0;
};

/// With one sample. ETC1S with alpha has a second after it.
struct Descriptor {
    std::uint32_t total_size = 44;
    std::uint32_t vendor_and_type = 0;
    std::uint16_t version = 2;
    std::uint16_t block_size = 40;
    std::uint8_t model = 0;
    std::uint8_t primaries = 0;
    std::uint8_t transfer = 0;
    std::uint8_t flags = 0;
    std::array<std::uint8_t, 4> last_texel_in_block{3, 3, 0, 0};
    std::array<std::uint8_t, 8> plane_bytes{16};
    std::uint16_t first_bit = 0;
    std::uint8_t last_bit = 127;
    std::uint8_t channel = 0;
    std::uint32_t position = 0;
    std::uint32_t lower = 0;
    std::uint32_t upper = 0xFFFFFFFF;
};

static_assert(sizeof(FileHeader) == 80 && sizeof(LevelEntry) == 24 && sizeof(Descriptor) == 44);

constexpr std::uint32_t scheme_none = 0;
constexpr std::uint32_t scheme_basis_lz = 1;
constexpr std::uint32_t scheme_zstd = 2;
constexpr std::uint8_t model_etc1s = 163;
constexpr std::uint8_t model_uastc = 166;
constexpr std::uint8_t primaries_unspecified = 0;
constexpr std::uint8_t primaries_bt709 = 1;
constexpr std::uint8_t transfer_linear = 1;
constexpr std::uint8_t transfer_srgb = 2;
constexpr std::uint8_t uastc_rgb = 0;
constexpr std::uint8_t uastc_rgba = 3;
constexpr std::uint8_t uastc_rrrg = 5;

/// Of UASTC, and of the BC7 that a desktop GPU gets from either format: 16 bytes for 4 x 4 texels.
std::uint64_t block_bytes(const FileHeader& header, std::uint32_t level) {
    const auto blocks = [&](std::uint32_t side) { return (std::uint64_t{std::max(side >> level, 1U)} + 3) / 4; };
    return blocks(header.width) * blocks(header.height) * 16;
}

void expect_inside(ByteView bytes, std::uint64_t offset, std::uint64_t length, std::string_view part) {
    if (offset <= bytes.size() && length <= bytes.size() - offset) return;
    refuse_truncated_image(fmt::format("the KTX2 ends after {} bytes, before {} does", grouped(bytes.size()), part));
}

void check_levels(ByteView bytes, const FileHeader& header) {
    expect_inside(bytes, sizeof header, header.levels * sizeof(LevelEntry), "its index");
    for (std::uint32_t level = 0; level < header.levels; ++level) {
        const auto entry = load<LevelEntry>(bytes, sizeof header + (level * sizeof(LevelEntry)));
        expect_inside(bytes, entry.offset, entry.length, fmt::format("level {}", level));
        const std::uint64_t inflated = header.supercompression == scheme_basis_lz ? 0 : block_bytes(header, level);
        const bool length_fits = header.supercompression == scheme_none ? entry.length == inflated : entry.length > 0;
        if (!length_fits || entry.inflated_length != inflated) {
            refuse_damaged_image(fmt::format("level {} of the KTX2 has the wrong length", level));
        }
    }
}

/// The codebook begins with the lengths of its four parts, then says where each level's slices lie.
void check_codebook(ByteView bytes, const FileHeader& header) {
    constexpr std::size_t record = 20;
    expect_inside(bytes, header.codebook_offset, header.codebook_length, "its codebook");
    const ByteView codebook = bytes.subspan(header.codebook_offset, header.codebook_length);
    const auto word = [&](std::size_t at) -> std::uint64_t { return load<std::uint32_t>(codebook, at); };
    const std::size_t records = record * (header.levels + 1);
    if (codebook.size() < records || records + word(4) + word(8) + word(12) + word(16) > codebook.size()) {
        refuse_damaged_image("the KTX2's codebook is too short");
    }
    for (std::size_t level = 0; level < header.levels; ++level) {
        const auto entry = load<LevelEntry>(bytes, sizeof header + (level * sizeof(LevelEntry)));
        const std::size_t at = record * (level + 1);
        if (std::max(word(at + 4) + word(at + 8), word(at + 12) + word(at + 16)) > entry.length) {
            refuse_damaged_image(fmt::format("a slice of the KTX2 lies outside level {}", level));
        }
    }
}

}  // namespace

int full_level_count(int width, int height) {
    return std::bit_width(static_cast<unsigned>(std::max(width, height)));
}

ImageHeader read_ktx2_header(ByteView bytes) {
    expect_inside(bytes, 0, sizeof(FileHeader), "its header");
    const auto header = load<FileHeader>(bytes, 0);
    if (header.identifier != FileHeader().identifier) refuse_damaged_image("the KTX2 signature is altered");
    ImageHeader image = checked_header(bytes, header.width, header.height);
    if (header.levels > static_cast<std::uint32_t>(full_level_count(image.width, image.height))) {
        refuse_damaged_image(fmt::format("the KTX2 declares {} levels, too many for its size", header.levels));
    }
    image.gpu_bytes = 0;
    for (std::uint32_t level = 0; level < std::max(header.levels, 1U); ++level) {
        image.gpu_bytes += block_bytes(header, level);
    }
    return image;
}

Ktx2Layout read_ktx2_layout(ByteView bytes) {
    const ImageHeader image = read_ktx2_header(bytes);
    const auto header = load<FileHeader>(bytes, 0);
    if (header.depth > 0 || header.layers > 1 || header.faces != 1) {
        refuse_unsupported_image("a KTX2 cube map, array or volume");
    }
    expect_inside(bytes, header.descriptor_offset, std::max<std::size_t>(header.descriptor_length, sizeof(Descriptor)),
                  "its format descriptor");
    expect_inside(bytes, header.keys_offset, header.keys_length, "its metadata");
    const auto descriptor = load<Descriptor>(bytes, header.descriptor_offset);
    const bool etc1s = descriptor.model == model_etc1s && header.supercompression == scheme_basis_lz;
    const bool uastc = descriptor.model == model_uastc &&
                       (header.supercompression == scheme_none || header.supercompression == scheme_zstd);
    if (header.vk_format != 0 || !(etc1s || uastc)) refuse_unsupported_image("a KTX2 that is neither ETC1S nor UASTC");
    if (header.levels == 0) refuse_damaged_image("the KTX2 declares no levels");
    check_levels(bytes, header);
    if (etc1s) check_codebook(bytes, header);
    return {.format = etc1s ? BasisFormat::etc1s : BasisFormat::uastc,
            .width = image.width,
            .height = image.height,
            .levels = static_cast<int>(header.levels),
            .srgb = descriptor.transfer == transfer_srgb,
            .has_alpha = etc1s ? header.descriptor_length > sizeof descriptor
                               : descriptor.channel == uastc_rgba || descriptor.channel == uastc_rrrg};
}

void check_ktx2(ByteView bytes) {
    read_ktx2_layout(bytes);
}

void tag_color_space(Bytes& ktx2, bool srgb) {
    const std::size_t descriptor = load<FileHeader>(ktx2, 0).descriptor_offset;
    ktx2[descriptor + offsetof(Descriptor, primaries)] = srgb ? primaries_bt709 : primaries_unspecified;
    ktx2[descriptor + offsetof(Descriptor, transfer)] = srgb ? transfer_srgb : transfer_linear;
}

Bytes write_uastc_ktx2(const Ktx2Layout& layout, std::span<const ByteView> levels) {
    const FileHeader header{
        .width = static_cast<std::uint32_t>(layout.width),
        .height = static_cast<std::uint32_t>(layout.height),
        .levels = static_cast<std::uint32_t>(levels.size()),
        .supercompression = scheme_zstd,
        .descriptor_offset = static_cast<std::uint32_t>(sizeof(FileHeader) + (levels.size() * sizeof(LevelEntry))),
        .descriptor_length = sizeof(Descriptor)};

    // The index lists the largest level first, and the data holds it last.
    std::vector<LevelEntry> index(levels.size());
    std::uint64_t end = header.descriptor_offset + header.descriptor_length;
    for (std::uint32_t level = header.levels; level-- > 0;) {
        index[level] = {end, levels[level].size(), block_bytes(header, level)};
        end += levels[level].size();
    }
    Bytes file;
    file.reserve(end);
    append_value(file, header);
    append(file, bytes_of(index));
    append_value(file, Descriptor{.model = model_uastc, .channel = layout.has_alpha ? uastc_rgba : uastc_rgb});
    for (const ByteView level : std::views::reverse(levels)) append(file, level);
    tag_color_space(file, layout.srgb);
    return file;
}

}  // namespace shipshape
