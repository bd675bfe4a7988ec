#pragma once

#include "contract/anchors.h"
#include "verify/checks.h"

namespace shipshape {

/// Fails unless every anchor of `plain` carries the same surface in `flat`, and every kept node its own mesh. LODs are
/// then judged against `flat`, so this is what ties them to the source.
void judge_flattening(const Master& plain, const Model& flat, const KeepList& keep, FileVerdict& verdict);

/// Runs the checks on a build output that was built with `keep` as its keep-list, or without flattening if that is
/// unset. Returns the master that it was judged against, if that is not `plain`.
std::optional<Master> run_checks_flattened(const Master& plain, const std::optional<KeepList>& keep,
                                           BuildOutput& output);

}  // namespace shipshape
