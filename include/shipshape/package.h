#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shipshape/formats.h"
#include "shipshape/problem.h"

/// A package keeps a designer's edits apart from an artist's model. Each function here throws `Error`, and then has
/// changed nothing. `package` is a package's folder or, where that makes sense, a `scene.json`.
namespace shipshape {

enum class PackageKind : std::uint8_t { building, character, object };

struct NamedPart {
    std::string id;
    std::string name;  ///< Its label.
    std::string node;
};

/// The name that a node had, and the one that it has now.
using Rename = std::pair<std::string, std::string>;

struct PackageReport {
    bool changed = false;
    std::string step;  ///< What was done, undone or redone.
    std::string id;    ///< Of a new placement.

    bool is_import = false;
    std::vector<NamedPart> kept;
    std::vector<NamedPart> added;
    std::vector<NamedPart> removed;
    std::vector<Rename> likely_renames;

    std::vector<Problem> warnings;
    std::string version;  ///< Of the files as they now are.
};

struct PackageImport {
    std::filesystem::path package;
    std::filesystem::path model;
    std::optional<PackageKind> kind;
    std::optional<Target> target;
    std::vector<Rename> renames;
    bool dry_run = false;

    /// Asked before a model is replaced, or a folder that holds other models becomes a package. Without it, that is
    /// refused.
    std::function<bool(const PackageReport&)> confirm;
    std::string version;  ///< As in `PackageEdit`.
};

/// What is left unset stays as it is.
struct PackageEdit {
    std::optional<std::string> name;
    std::optional<std::array<double, 3>> move_m;
    std::optional<std::array<double, 3>> turn_deg;
    std::optional<std::array<double, 3>> scale;
    std::optional<bool> hidden;

    /// Keys and their values as JSON text; without a value, the key is removed.
    std::vector<std::pair<std::string, std::optional<std::string>>> fields;
    std::vector<std::pair<std::string, std::optional<std::string>>> components;

    /// Of the report or the view that this was made on. It is refused if the files have changed since. Empty for any.
    std::string version;
};

struct PackageView {
    std::string document;           ///< JSON text.
    std::vector<std::string> undo;  ///< The steps each way, the nearest first.
    std::vector<std::string> redo;
    std::string version;
};

PackageReport package_import(const PackageImport& options);

/// `part` names a part or a placement; when it is empty, the package itself is edited.
PackageReport package_part(const std::filesystem::path& package, const std::string& part, const PackageEdit& edit);

/// An empty `animations` takes the link away.
PackageReport package_link(const std::filesystem::path& package, const std::filesystem::path& animations);

PackageReport package_place(const std::filesystem::path& package, const std::filesystem::path& placed,
                            const PackageEdit& edit = {});
PackageReport package_remove_placement(const std::filesystem::path& package, const std::string& placement);

PackageReport package_undo(const std::filesystem::path& package);
PackageReport package_redo(const std::filesystem::path& package);
PackageView package_show(const std::filesystem::path& package);

/// As `shipshape package --json` prints them.
std::string to_json(const PackageReport& report);
std::string to_json(const PackageView& view);

}  // namespace shipshape
