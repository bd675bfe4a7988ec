#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "formats/manifest.h"
#include "prepare/library.h"

namespace shipshape {

/// The two folders that the viewer shows, as they are at each call. Nothing that it hands out leads outside them.
/// Any thread may use it.
class Site {
public:
    /// Refuses a folder with no manifest, and a source that is not there.
    Site(Path built, Path source);

    [[nodiscard]] const Path& built() const { return built_; }
    [[nodiscard]] const Path& source() const { return source_; }

    /// Whether the source is a folder of assets, so that all that an edit writes is inside it.
    [[nodiscard]] bool is_editable() const { return is_editable_; }

    /// Each changes when that folder does.
    [[nodiscard]] std::string built_stamp() const;
    [[nodiscard]] std::string source_stamp() const;

    std::shared_ptr<const Manifest> manifest();

    /// Empty without a source. What stopped it from being listed is among its warnings.
    std::shared_ptr<const Library> library();

    std::optional<Source> find_asset(const std::string& id);
    Source asset(const std::string& id);

    /// The lightest LOD of `tier` or better, with its clips, as if it were a source.
    Source lod_as_source(const std::string& id, int tier);

    /// A file of the built folder, which need not exist.
    [[nodiscard]] Path built_path(const std::string& relative) const;

    /// A place in the source folder that may be written.
    [[nodiscard]] Path editable_path(const std::string& relative) const;

    /// A cut that is on show and not yet saved, under the key that this returns.
    std::string keep_trial(const std::string& id, const Cut& cut);

    /// Adds that cut to the asset's settings, if it is this asset's.
    void apply_trial(const std::string& key, Source& asset);

private:
    Library list_sources() const;

    Path built_;
    Path source_;
    bool is_editable_ = false;
    std::mutex mutex_;
    std::pair<std::string, std::shared_ptr<const Manifest>> manifest_;  ///< Each with the stamp that it was read at.
    std::pair<std::string, std::shared_ptr<const Library>> library_;
    std::map<std::string, std::pair<std::string, Cut>> trials_;
};

}  // namespace shipshape
