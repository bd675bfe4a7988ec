#pragma once

#include <span>

#include "base/json.h"

namespace shipshape {

/// A release's change to what the sidecar of an unchanged source says. The manifest records the revision that each
/// asset was built under, so that `verify` can tell an older sidecar from a wrong one.
struct RuleRevision {
    int revision = 0;
    const char* summary = "";  ///< Completes "since then, ...".
    /// Erases from both sidecars what this revision changed, and nothing else.
    void (*erase_changes)(Json& current, Json& older) = nullptr;
};

/// Of a manifest that names none.
constexpr int first_rule_revision = 1;

/// Oldest first. Add a row with any change to a sidecar's keys or values.
std::span<const RuleRevision> rule_revisions();

int current_rule_revision();

}  // namespace shipshape
