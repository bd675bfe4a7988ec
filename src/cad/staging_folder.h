#pragma once

#include <map>
#include <string>

#include "base/cache.h"
#include "base/files.h"
#include "cad/manifest.h"
#include "platform/temporary_folder.h"

namespace shipshape::scad {

/// A copy of the source and its includes, laid out as the source expects. OpenSCAD runs here, so what it reads cannot
/// change under it, and is known by its hashes.
class StagingFolder {
public:
    /// `folder` is the manifest's. Fetches what has a URL, unless `downloads` has it.
    StagingFolder(const Manifest& manifest, const Path& folder, Cache& downloads);

    [[nodiscard]] const Path& root() const { return root_.path(); }

    Path home;                ///< Where the source is.
    std::string source_name;  ///< As the user knows it.
    std::string source_sha256;
    std::map<std::string, std::string> include_sha256s;  ///< By path from `home`.

private:
    TemporaryFolder root_;
};

}  // namespace shipshape::scad
