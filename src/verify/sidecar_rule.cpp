#include "verify/sidecar_rule.h"

#include <fmt/ranges.h>

#include "verify/rules.h"

namespace shipshape {
namespace {

/// A sidecar may have more keys at its top, but a runtime would act on anything more under the known ones.
std::string first_difference(const Json& expected, const Json& shipped) {
    std::string path = first_loss(to_json_text(expected), to_json_text(shipped), "sidecar");
    for (const auto& [key, value] : expected.items()) {
        if (path.empty()) path = first_loss(to_json_text(shipped.at(key)), to_json_text(value), "sidecar." + key);
    }
    return path;
}

}  // namespace

void check_sidecar(Json expected, Json shipped, int revision, Findings& findings,
                   std::span<const RuleRevision> revisions) {
    std::string difference = first_difference(expected, shipped);
    if (difference.empty()) return;
    std::vector<const char*> changes;
    for (const RuleRevision& later : revisions) {
        if (later.revision <= revision) continue;
        const std::pair before(expected, shipped);
        later.erase_changes(expected, shipped);
        if (before != std::pair(expected, shipped)) changes.push_back(later.summary);
    }
    difference = first_difference(expected, shipped);
    if (difference.empty()) {
        findings.notice(
            "older-rules",
            fmt::format("it is right for the release that built it; since then, {}", fmt::join(changes, ", and ")),
            "build it again to get that");
    } else {
        const bool is_newer = revision > (revisions.empty() ? first_rule_revision : revisions.back().revision);
        findings.fail("sidecar-wrong", difference + " does not agree with the source and its settings",
                      is_newer ? "upgrade Shipshape: a newer release built it" : "build and publish it again");
    }
}

}  // namespace shipshape
