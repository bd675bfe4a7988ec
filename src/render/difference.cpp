// The colour difference is that of FLIP: Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images".
// Its edge term is left out, and a shift of one pixel is forgiven, since a LOD is never seen flipped with its source.
#include "render/difference.h"

namespace shipshape {
namespace {

constexpr int patch_side = 4;
/// In eight-bit steps. The overall error covers what is less.
constexpr float least_noticed = 16;

Texel pixel_at(const Pixels& pixels, int x, int y) {
    return unpack_bytes(&pixels.rgba[4 * ((static_cast<std::size_t>(y) * pixels.width) + x)]);
}

/// For a positive number.
Float4 cube_root(Float4 value) {
    Float4 root = sqrt(sqrt(value * sqrt(sqrt(value))));
    for (int step = 0; step < 2; ++step) root = ((2 * root) + (value / (root * root))) / 3;
    return root;
}

/// L*a*b* with its chroma scaled by lightness, for the Hunt effect.
Float4 to_hunt_lab(Texel bytes) {
    const Texel light = rough_linear(bytes / 255);
    // NOLINTNEXTLINE(modernize-use-std-numbers): it is near log10(e) by chance.
    const Float4 xyz = (Float4{0.4339F, 0.2126F, 0.0177F, 0} * light[0]) +
                       (Float4{0.3762F, 0.7152F, 0.1095F, 0} * light[1]) +
                       (Float4{0.1899F, 0.0722F, 0.8728F, 0} * light[2]);
    const Float4 f = xyz > 0.008856F ? cube_root(max(xyz, splat(0.008F))) : (7.787F * xyz) + (4.0F / 29);
    const float lightness = (116 * f[1]) - 16;
    return Float4{lightness, 5 * lightness * (f[0] - f[1]), 2 * lightness * (f[1] - f[2]), 0};
}

/// From 0 to 1. FLIP's colour term, with a difference in coverage counted as one in lightness.
float color_difference(Texel a, Texel b) {
    const Float4 change = to_hunt_lab(a) - to_hunt_lab(b);
    const float hyab = std::max(std::abs(change[0]) + std::sqrt((change[1] * change[1]) + (change[2] * change[2])),
                                std::abs(a[3] - b[3]) / 8);
    // The distance from pure green to pure blue is the largest. The power 0.7 is taken as 11/16.
    constexpr float largest = 203;
    const float root = std::sqrt(hyab / largest);
    const float share = root * std::sqrt(std::sqrt(root * std::sqrt(root)));
    constexpr float knee = 0.4F;
    constexpr float at_knee = 0.95F;
    return std::min(share < knee ? share * at_knee / knee : at_knee + ((share - knee) * (1 - at_knee) / (1 - knee)),
                    1.0F);
}

/// What is left of a pixel's difference when either picture may shift by one pixel. An edge that has moved a little
/// leaves nothing; a thing that is gone, or new, leaves all of it.
float lasting_difference(const Pixels& first, const Pixels& second, int x, int y) {
    const auto is_noticed = [](Texel change) {
        return dot(change, change) + (change[3] * change[3]) > least_noticed * least_noticed;
    };
    if (!is_noticed(pixel_at(first, x, y) - pixel_at(second, x, y))) return 0;
    const auto one_way = [&](const Pixels& own, const Pixels& other) {
        Texel low = splat(255);
        Texel high{};
        for (int row = std::max(y - 1, 0); row <= std::min(y + 1, other.height - 1); ++row) {
            for (int column = std::max(x - 1, 0); column <= std::min(x + 1, other.width - 1); ++column) {
                low = min(low, pixel_at(other, column, row));
                high = max(high, pixel_at(other, column, row));
            }
        }
        const Texel color = pixel_at(own, x, y);
        const Texel nearest = min(max(color, low), high);
        return is_noticed(color - nearest) ? color_difference(color, nearest) : 0;
    };
    return std::max(one_way(first, second), one_way(second, first));
}

}  // namespace

PictureDifference compare(const Picture& source, const Picture& copy, std::optional<float> patch_limit) {
    PictureDifference result;
    const int width = source.color.width;
    const int height = source.color.height;
    std::vector<Hotspot> wrong;
    for (int y = 0, pixel = 0; y < height; ++y) {
        float row_error = 0;
        for (int x = 0; x < width; ++x, ++pixel) {
            if (source.triangles[pixel] == no_triangle && copy.triangles[pixel] == no_triangle) continue;
            const Texel before = pixel_at(source.color, x, y);
            const Texel after = pixel_at(copy.color, x, y);
            if (before[3] + after[3] == 0) continue;
            ++result.pixels;
            row_error += dot(before - after, before - after);
            // Where the source's own faces fight, any of their colours is right.
            if (!patch_limit || (source.is_contested[pixel] && std::abs(before[3] - after[3]) < 128)) continue;
            if (const float error = lasting_difference(source.matte, copy.matte, x, y); error > 0)
                wrong.push_back({x, y, error});
        }
        result.squared_error += row_error;
    }
    if (wrong.empty()) return result;

    std::vector<float> errors(static_cast<std::size_t>(width + (2 * patch_side)) * (height + (2 * patch_side)));
    const auto error_at = [&](int x, int y) -> float& {
        return errors[((y + patch_side) * (width + (2 * patch_side))) + x + patch_side];
    };
    for (const Hotspot& pixel : wrong) error_at(pixel.x, pixel.y) = pixel.error;
    std::vector<Hotspot> beyond;
    for (const Hotspot& pixel : wrong) {
        float sum = 0;
        for (int i = 0; i < patch_side * patch_side; ++i)
            sum += error_at(pixel.x - 1 + (i % patch_side), pixel.y - 1 + (i / patch_side));
        const float patch = sum / (patch_side * patch_side);
        result.worst_patch = std::max(result.worst_patch, patch);
        if (patch > *patch_limit && pixel.error >= patch) beyond.push_back({pixel.x, pixel.y, patch});
    }
    std::ranges::stable_sort(beyond, std::greater(), &Hotspot::error);
    for (const Hotspot& spot : beyond) {
        if (error_at(spot.x, spot.y) < 0) continue;
        result.hotspots.push_back(spot);
        for (int y = -patch_side; y <= patch_side; ++y)
            std::fill_n(&error_at(spot.x - patch_side, spot.y + y), (2 * patch_side) + 1, -1.0F);
    }
    return result;
}

Pixels draw_difference(const Picture& source, const Picture& copy) {
    const int width = source.color.width;
    Pixels sheet = blank_pixels(3 * width, source.color.height);
    for (int y = 0; y < sheet.height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::array shown{pixel_at(source.color, x, y), pixel_at(copy.color, x, y)};
            const float error = color_difference(shown[0], shown[1]);
            // From black through red and yellow to white.
            const Texel heat = saturate((3 * error) - Texel{0, 1, 2, 0}) * 255;
            for (int panel = 0; panel < 3; ++panel) {
                Texel color = panel < 2 ? shown[panel] : heat;
                color[3] = 255;
                pack_bytes(color, &sheet.rgba[4 * ((static_cast<std::size_t>(y) * sheet.width) + (panel * width) + x)]);
            }
        }
    }
    return sheet;
}

}  // namespace shipshape
