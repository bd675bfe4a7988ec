#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "formats/settings.h"

namespace shipshape {

/// One asset, before it is read.
struct Source {
    std::string id;
    Path model;            ///< A file, or a folder that is to be merged.
    Path animations;       ///< Empty when it has no such file.
    Path root;             ///< The folder that its URIs may not leave.
    std::string relative;  ///< `model`, from `root`.
    Settings settings;
    std::string clips_owner;          ///< When several assets have equal files of clips, the first of them.
    std::optional<Problem> conflict;  ///< Why it cannot be built, if its name alone shows that.

    Path document;                           ///< Of a package or a scene; else empty.
    std::map<Path, std::string> placed_ids;  ///< By the paths that its placements give.
};

/// A `.sprite.json`, before it is read.
struct DrawnSource {
    std::string id;
    Path file;
    Path root;  ///< The folder that its sheets may not leave.
    std::string relative;
};

struct Library {
    std::vector<Source> sources;  ///< In order of id, each id once.
    Problems warnings;
    std::vector<DrawnSource> drawn;
    std::vector<std::string> dangling_links;  ///< From the source folder. Each may have been a folder of sources.
};

/// The assets of one model, package or scene, or of a folder, with the settings of the `shipshape.json` beside or in
/// it. Files and folders whose names begin with a dot are passed over. Throws when there is no asset.
Library find_sources(const Path& source);

/// The same, for work that needs a model.
Library find_models(const Path& source);

/// One model of the folder `root`, with the id and the settings that it has there.
Source find_source(const Path& model, const Path& root);

/// Says nothing when there is no such file.
SettingsFile read_settings(const Path& path);

bool has_model_extension(const Path& path);

}  // namespace shipshape
