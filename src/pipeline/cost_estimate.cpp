#include "pipeline/cost_estimate.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/folders.h"
#include "gltf/survey.h"
#include "image/image.h"
#include "import/model_format.h"

namespace shipshape {
namespace {

constexpr std::uint64_t least_microseconds = 5'000;
constexpr std::uint64_t least_bytes = 4'000'000;

/// To encode 1,000 texels, in the order of `Textures`.
constexpr std::array<std::uint64_t, 7> encoding_microseconds{1'400, 1'300, 1'500, 70, 180, 150, 0};

void add_image(const Blob& start, const Recipe& recipe, CostEstimate& estimate) {
    ImageHeader header{.width = 2048, .height = 2048};
    attempt("", [&] { header = read_image_header(start.view()); });
    const std::uint64_t texels = static_cast<std::uint64_t>(header.width) * header.height;
    estimate.microseconds += texels / 50;
    // With its mipmaps: to draw, to filter, and with its gutters filled.
    estimate.memory_bytes += (recipe.textures == Textures::keep ? 6 : 22) * texels;
    for (const Tier& tier : recipe.tiers) {
        const std::uint64_t kept = std::min(texels, static_cast<std::uint64_t>(tier.texture_side) * tier.texture_side);
        estimate.microseconds += kept * encoding_microseconds.at(static_cast<std::size_t>(recipe.textures)) / 1'000;
        estimate.memory_bytes += 12 * kept;
    }
}

/// Other formats tell nothing until they are read, so they are taken for a usual download of their size.
Survey survey_source(const Path& path) {
    constexpr std::uint64_t triangle_bytes = 100;
    const bool is_folder = std::filesystem::is_directory(path);
    if (!is_folder && format_of(path) <= ModelFormat::vrm) return survey_gltf(path);
    std::uint64_t bytes = 0;
    for (const Path& file : is_folder ? visible_files(path) : std::vector{path})
        bytes = std::max<std::uint64_t>(bytes, std::filesystem::file_size(file));
    return {bytes, bytes / triangle_bytes, 0, {Blob()}};
}

}  // namespace

CostEstimate estimate_cost(const Source& source, const BuildOptions& options) {
    CostEstimate estimate{least_microseconds, least_bytes};
    attempt("", [&] {
        const Recipe recipe = choose_recipe(source.settings, options);
        const Survey model = survey_source(source.model);
        const Survey clips = source.animations.empty() ? Survey() : survey_source(source.animations);
        const std::uint64_t tiers = recipe.tiers.size();
        const std::uint64_t tracks = model.tracks + clips.tracks;
        // A mesh that bends is measured in many poses.
        estimate.microseconds +=
            (model.triangles * tiers * (tracks > 0 ? 24 : 8)) + (60 * tracks) + (model.file_bytes / 200);
        estimate.memory_bytes +=
            (model.triangles * (400 + (200 * tiers))) + (model.file_bytes * (2 + tiers)) + (8 * clips.file_bytes);
        const bool may_rebake = recipe.rebake.value_or(Rebake::never) != Rebake::never;
        for (const Tier& tier : recipe.tiers) {
            // The pictures of its source, and the maps that are baked at twice their side.
            const std::uint64_t pixels = static_cast<std::uint64_t>(tier.size_px()) * tier.size_px();
            estimate.memory_bytes += pixels * (may_rebake && tier.id < 1024 ? 600 : 150);
        }
        for (const Blob& start : model.image_starts) add_image(start, recipe, estimate);
        if (!recipe.sprite) return;
        const std::uint64_t pixels =
            std::uint64_t{8} * (tracks > 0 ? 4 * recipe.sprite->frames : 1) * recipe.sprite->size * recipe.sprite->size;
        estimate.microseconds += pixels / 5;
        estimate.memory_bytes += 10 * pixels;
    });
    return estimate;
}

std::vector<std::size_t> longest_first(const std::vector<CostEstimate>& estimates) {
    std::vector<std::size_t> order(estimates.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return estimates[i].microseconds; });
    return order;
}

std::vector<std::size_t> assign_to_shard(const std::vector<CostEstimate>& estimates, const Shard& shard) {
    std::set<std::pair<std::uint64_t, int>> loads;
    for (int index = 0; index < shard.count && loads.size() < estimates.size(); ++index) loads.emplace(0, index + 1);
    std::vector<std::size_t> own;
    for (const std::size_t i : longest_first(estimates)) {
        const auto [load, index] = loads.extract(loads.begin()).value();
        loads.emplace(load + estimates[i].microseconds, index);
        if (index == (shard.index == 0 ? shard.count : shard.index)) own.push_back(i);
    }
    return own;
}

}  // namespace shipshape
