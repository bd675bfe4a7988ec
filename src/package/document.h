#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/algebra.h"
#include "base/files.h"
#include "base/json.h"
#include "shipshape/package.h"

namespace shipshape {

constexpr const char* package_document_name = "object.json";
constexpr const char* package_model_name = "model.glb";
constexpr const char* scene_name = "scene.json";
constexpr const char* history_name = ".shipshape-history";
constexpr const char* package_format = "shipshape-package";

/// In the order of `PackageKind`.
constexpr std::array<std::string_view, 3> package_kind_names{"building", "character", "object"};

/// What a designer has done to a part or a placement.
struct Entry {
    std::string id;
    std::string name;
    Vec3 move_m = Vec3::Zero();
    Vec3 turn_deg = Vec3::Zero();
    Vec3 scale = Vec3::Ones();
    bool hidden = false;
    Json fields = Json::object();
    Json components = Json::object();

    [[nodiscard]] bool is_moved() const { return !move_m.isZero(0) || !turn_deg.isZero(0) || !scale.isOnes(0); }
};

struct PackagePart : Entry {
    std::string node;
    int index = 0;
    int parent = -1;  ///< Among the parts, where it comes earlier.
};

struct Placed : Entry {
    Path package;       ///< From the document's folder.
    std::string asset;  ///< Its id in a build.
};

/// An `object.json`, or a `scene.json`, which has only placements.
struct Package {
    std::optional<PackageKind> kind;  ///< Empty for a scene.
    Target target = Target::web;
    Entry own;  ///< Its id is the model's.
    std::vector<PackagePart> parts;
    std::vector<Placed> placements;
    Path animations;
    std::string as_text;  ///< However the file was laid out.
};

/// A folder's `object.json`; a file of either name stands for itself. It need not exist.
Path document_at(const Path& path);

/// Whether a file is named as one of our documents, and is not another program's. One that is damaged still counts.
bool is_our_document(const Path& file);

/// `path` says which kind it is, and is named in errors.
Package read_package(const Path& path, ByteView bytes);

/// The same, for bytes that are not saved yet, so that there is nothing to undo.
Package read_changed_package(const Path& path, ByteView bytes);
Package read_package(const Path& path);

/// Refuses a placement that is gone, is of a kind that may not be there, or leads back to one that holds it.
void check_placements(const Path& path, const Package& package);

std::string new_uuid();

}  // namespace shipshape
