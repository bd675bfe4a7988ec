#pragma once

#include <string>

#include "formats/manifest.h"
#include "prepare/library.h"
#include "shipshape/build.h"

namespace shipshape {

/// The manifest of a built folder; an empty one if it has none.
Manifest previous_manifest(const Path& output);

/// One build's turn to replace the manifest. Make it before the sources are read: other builds and `trim` may run
/// meanwhile.
class Publication {
public:
    Publication(const Library& library, const BuildOptions& options);

    /// Returns false, having written nothing, when the build must be done again: a source has changed, or a file
    /// that it counted on has been trimmed. The last try publishes what it can.
    bool publish(Manifest manifest, bool is_last_try, BuildReport& report) const;

    /// An error for each link that leads nowhere and is, or may be, a folder of sources.
    [[nodiscard]] Problems unreachable_folders() const;

private:
    [[nodiscard]] std::string sources_stamp() const;
    void keep_unbuilt(Manifest& manifest) const;

    const Library& library_;
    const BuildOptions& options_;
    Path path_;
    std::filesystem::file_time_type began_at_ = std::filesystem::file_time_type::clock::now();
    std::string sources_stamp_ = sources_stamp();
    std::string manifest_stamp_;
};

}  // namespace shipshape
