#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "formats/manifest.h"
#include "pipeline/built_asset.h"
#include "prepare/master.h"
#include "serve/builder.h"
#include "serve/recent_results.h"
#include "serve/settings_history.h"
#include "shipshape/view.h"

namespace shipshape {

struct SiteLibrary : Library {
    std::string stamp;
    std::optional<Problem> fault;  ///< What stopped the sources from being listed, such as a mistake in the settings.
};

struct OpenAsset {
    SourceFiles files;
    Master master;
};

/// The two folders that the viewer shows, as they are at each call. Nothing that it hands out leads outside them.
/// Any thread may use it.
class Site {
public:
    /// Refuses a source that is not there, and a folder with no manifest unless it is to build one.
    explicit Site(const ViewOptions& options);

    /// Null unless it builds.
    Builder* builder() { return builder_ ? &*builder_ : nullptr; }

    /// Refuses unless it is editable.
    SettingsHistory& settings();

    [[nodiscard]] const Path& built() const { return built_; }
    [[nodiscard]] const Path& source() const { return source_; }

    /// Whether the source is a folder of assets, so that all that an edit writes is inside it.
    [[nodiscard]] bool is_editable() const { return is_editable_; }

    /// Each changes when that folder does.
    std::string built_stamp();
    [[nodiscard]] std::string source_stamp() const;

    /// Empty when there is none.
    std::shared_ptr<const Manifest> manifest();

    /// Empty without a source.
    std::shared_ptr<const SiteLibrary> library();

    /// These throw the library's fault.
    std::optional<Source> find_asset(const std::string& id);
    Source asset(const std::string& id);

    std::shared_ptr<const OpenAsset> open(const Source& asset);

    /// One LOD, made in a hurry and kept in memory, to show while the build runs.
    std::shared_ptr<const BuiltAsset> draft(const Source& asset);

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
    SiteLibrary list_sources() const;
    [[nodiscard]] std::string key_of(const Source& asset) const;

    Path built_;
    Path source_;
    bool is_editable_ = false;
    std::mutex mutex_;
    std::pair<std::string, std::shared_ptr<const Manifest>> manifest_;  ///< With the hash of its file.
    std::shared_ptr<const SiteLibrary> library_;
    std::map<std::string, std::pair<std::string, Cut>> trials_;
    RecentResults<OpenAsset> opened_;
    RecentResults<BuiltAsset> drafts_;
    SettingsHistory settings_;
    std::optional<Builder> builder_;  ///< Last, so that it stops first.
};

}  // namespace shipshape
