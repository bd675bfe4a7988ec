#include "verify/pattern.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.h"

namespace shipshape {
namespace {

std::string fill(const std::string& pattern, const Source& source, int tier) {
    try {
        return fmt::format(
            fmt::runtime(pattern), fmt::arg("id", source.id), fmt::arg("name", Path(source.id).filename().string()),
            fmt::arg("path", Path(source.relative).replace_extension().generic_string()), fmt::arg("tier", tier));
    } catch (const fmt::format_error&) {
        fail("the pattern " + pattern + " has an unknown placeholder", "use {id}, {name}, {path} and {tier}");
    }
}

}  // namespace

void check_pattern(const std::string& pattern, std::size_t asset_count) {
    const Path path = fill(pattern, {.id = "a", .relative = "a"}, 1);
    if (leads_outside(path)) {
        fail("the pattern " + pattern + " leaves the shipped folder", "write it as a path inside that folder");
    }
    if (asset_count > 1 && path == fill(pattern, {.id = "b", .relative = "b"}, 1)) {
        fail("the pattern " + pattern + " gives every asset the same file", "put {id} in it");
    }
}

std::vector<PatternFile> expand_pattern(const std::string& pattern, const Source& source,
                                        const std::vector<int>& tiers) {
    if (fill(pattern, source, 1) == fill(pattern, source, 2)) return {{fill(pattern, source, 1), std::nullopt}};
    std::vector<PatternFile> files;
    files.reserve(tiers.size());
    for (const int tier : tiers) files.push_back({fill(pattern, source, tier), tier});
    return files;
}

}  // namespace shipshape
