#include "lod/predecimation.h"

#include <algorithm>
#include <span>

#include <meshoptimizer.h>

#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr std::size_t region_triangles = 20'000;

/// Below this many times the pre-decimation's size, a pre-decimation would save less than it costs.
constexpr double least_density = 1.5;

struct Spot {
    Eigen::Vector3f at;
    std::uint32_t triangle;
};

/// Halves the triangles across their longest extent, until each part is one region.
void divide(const CombinedMesh& combined, std::span<Spot> spots, std::span<std::vector<std::uint32_t>> regions) {
    if (regions.size() == 1) {
        std::ranges::sort(spots, {}, &Spot::triangle);
        regions[0].reserve(3 * spots.size());
        for (const Spot& spot : spots)
            std::copy_n(&combined.indices[3 * std::size_t{spot.triangle}], 3, std::back_inserter(regions[0]));
        return;
    }
    Eigen::AlignedBox3f bounds;
    for (const Spot& spot : spots) bounds.extend(spot.at);
    Eigen::Index axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const std::size_t left = regions.size() / 2;
    const std::size_t cut = spots.size() * left / regions.size();
    std::ranges::nth_element(spots, spots.begin() + cut, {},
                             [axis](const Spot& spot) { return std::pair(spot.at[axis], spot.triangle); });
    in_parallel({[&] { divide(combined, spots.first(cut), regions.first(left)); },
                 [&] { divide(combined, spots.subspan(cut), regions.subspan(left)); }});
}

std::size_t count_locks(const std::vector<std::uint32_t>& indices, const std::uint8_t* flags) {
    return std::ranges::count_if(
        indices, [&](std::uint32_t wedge) { return (flags[wedge] & meshopt_SimplifyVertex_Lock) != 0; });
}

}  // namespace

PreDecimation::PreDecimation(const CombinedMesh& combined, std::size_t triangles, float error) : error_(error) {
    const std::size_t count = combined.indices.size() / 3;
    if (static_cast<double>(count) < least_density * static_cast<double>(triangles) || count < 2 * region_triangles)
        return;
    share_ = static_cast<double>(triangles) / static_cast<double>(count);
    std::vector<Spot> spots;
    spots.reserve(count);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        const std::uint32_t* corners = &combined.indices[3 * std::size_t{triangle}];
        spots.push_back(
            {combined.position[corners[0]] + combined.position[corners[1]] + combined.position[corners[2]], triangle});
    }
    Regions regions((count + region_triangles - 1) / region_triangles);
    divide(combined, spots, regions);
    thinned_.resize(regions.size());
    locks_.resize(regions.size());
    whole_ = std::make_shared<const Regions>(std::move(regions));
    parallel_for(thinned_.size(), [&](std::size_t region) { thin(combined, combined.flags.data(), region); });
}

void PreDecimation::thin(const CombinedMesh& combined, const std::uint8_t* flags, std::size_t region) {
    const std::vector<std::uint32_t>& whole = (*whole_)[region];
    const std::vector<float> weights(combined.attribute_count, 1);
    std::vector<std::uint32_t> kept(whole.size());
    kept.resize(meshopt_simplifyWithAttributes(
        kept.data(), whole.data(), whole.size(), combined.position.front().data(), combined.position.size(),
        sizeof(Eigen::Vector3f), combined.attributes.data(), combined.attribute_count * sizeof(float), weights.data(),
        weights.size(), flags, 3 * static_cast<std::size_t>(share_ * static_cast<double>(whole.size()) / 3), error_,
        meshopt_SimplifyPermissive | meshopt_SimplifyErrorAbsolute | meshopt_SimplifySparse |
            meshopt_SimplifyLockBorder,
        nullptr));
    thinned_[region].assign(kept.begin(), kept.end());
    locks_[region] = count_locks(whole, flags);
}

std::vector<std::uint32_t> PreDecimation::indices(const CombinedMesh& combined, const std::uint8_t* flags) {
    parallel_for(thinned_.size(), [&](std::size_t region) {
        if (count_locks((*whole_)[region], flags) != locks_[region]) thin(combined, flags, region);
    });
    std::vector<std::uint32_t> all;
    for (const std::vector<std::uint32_t>& region : thinned_) all.insert(all.end(), region.begin(), region.end());
    return all;
}

}  // namespace shipshape
