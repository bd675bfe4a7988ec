#pragma once

#include <cstdint>
#include <vector>

#include "pipeline/recipe.h"
#include "prepare/library.h"

namespace shipshape {

/// What building an asset is likely to take. It depends on nothing but the asset's bytes and settings, so every
/// machine gets the same figures.
struct CostEstimate {
    std::uint64_t microseconds = 0;
    std::uint64_t memory_bytes = 0;
};

/// An asset that cannot be read takes next to nothing, since it will fail at once.
CostEstimate estimate_cost(const Source& source, const BuildOptions& options);

/// Indices of `estimates`, the longest first.
std::vector<std::size_t> longest_first(const std::vector<CostEstimate>& estimates);

/// The indices that fall to one shard, when each asset in that order goes to the shard that has least so far.
std::vector<std::size_t> assign_to_shard(const std::vector<CostEstimate>& estimates, const Shard& shard);

}  // namespace shipshape
