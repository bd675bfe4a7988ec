#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "shipshape/split.h"

namespace shipshape {

/// Exactly which faces a part has, so that no later search can give it others.
struct SettledFaces {
    std::string mesh;                  ///< A hash of the triangles that these numbers count.
    std::vector<std::uint32_t> seeds;  ///< The part is all that can be reached from these,
    std::vector<std::uint32_t> fence;  ///< without entering these.
};

/// An entry of `split` in `shipshape.json`. Once it is settled, its hub and direction are exact.
struct Cut {
    SplitPart asked;
    std::optional<SettledFaces> settled;
};

/// By name.
using Cuts = std::map<std::string, Cut>;

/// Refuses what makes no sense for any model.
void check_request(const SplitPart& part);

Cut read_cut(const std::string& name, const Field& field);
OrderedJson to_setting(const Cut& cut);

}  // namespace shipshape
