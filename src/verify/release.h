#pragma once

#include <vector>

#include "contract/anchors.h"
#include "formats/manifest.h"
#include "verify/checks.h"
#include "verify/store.h"

namespace shipshape {

/// Reads a shipped GLB: whole if `deep`, else its outline. What is wrong with it becomes a failure of its verdict.
/// `hashed` says that its name carries its hash.
ShippedModel fetch_model(Store& store, const std::string& path, bool deep, bool hashed);

/// Judges the files that a manifest lists for one asset: that they are there, fresh and as described, and then by
/// every rule of `verify`.
std::vector<FileVerdict> judge_listed(const Master& master, const SourceFiles& files, const std::string& source_path,
                                      const ManifestAsset& listed, Store& store, bool deep, const Path& diff_stem = {});

/// Unset unless the asset was flattened. What the settings now say to keep must have been kept too.
std::optional<KeepList> keep_list_of(const ManifestAsset& listed, const Master& master);

/// That each file is there, and has the hash in its name.
std::vector<FileVerdict> judge_hashes(const std::vector<std::string>& paths, Store& store);

/// That a drawn sprite is listed as its source now is, and that its files are there.
std::vector<FileVerdict> judge_drawn(const DrawnSource& source, const Manifest& manifest, Store& store, bool deep);

/// The verdicts of a build output, LODs first.
std::vector<FileVerdict> verdicts_of(BuildOutput output);

}  // namespace shipshape
