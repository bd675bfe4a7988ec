#pragma once

#include "formats/rule_revisions.h"
#include "verify/findings.h"

namespace shipshape {

/// Compares a shipped sidecar, made under `revision`, with what its source gives now. Differences that come only from
/// later `revisions` are a notice.
void check_sidecar(Json expected, Json shipped, int revision, Findings& findings,
                   std::span<const RuleRevision> revisions = rule_revisions());

}  // namespace shipshape
