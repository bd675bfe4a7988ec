#include "package/document.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/field.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "formats/settings.h"
#include "platform/system.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

constexpr const char* document_remedy =
    "correct it, or go back with shipshape package undo; docs/packages.md lists the keys";
constexpr std::size_t deepest_placing = 100;

class Reader {
public:
    Package read(const Json& document, bool is_scene) {
        const Field root(document, document_remedy);
        package_.as_text = to_json_text(document);
        if (is_scene && !document.is_array()) root.refuse("must be a list of placements");
        if (!is_scene) read_own(root);
        for (const Field& field : (is_scene ? root : root["placements"]).items())
            package_.placements.push_back(
                {read_entry(field, Path(field["package"].text()).filename().string()), field["package"].text()});
        return std::move(package_);
    }

private:
    static Vec3 read_vector(const Field& field, const Vec3& absent) {
        Vec3 vector = field ? Vec3(field.numbers(3).data()) : absent;
        if (vector.cwiseAbs().maxCoeff() > 1e9) field.refuse("is too large");
        return vector;
    }

    static Json read_object(const Field& field) {
        if (field && !field.json().is_object()) field.refuse("must be an object");
        return field ? field.json() : Json::object();
    }

    static void read_data(const Field& field, Entry& entry) {
        entry.name = field["name"].text_or(entry.name);
        entry.fields = read_object(field["fields"]);
        entry.components = read_object(field["components"]);
        for (const auto& [name, component] : field["components"].members()) {
            if (!component || !component.json().is_object()) component.refuse("must be an object");
        }
    }

    Entry read_entry(const Field& field, const std::string& usual_name) {
        Entry entry{.id = field["id"].text(),
                    .move_m = read_vector(field["move"], Vec3::Zero()),
                    .turn_deg = read_vector(field["turn"], Vec3::Zero()),
                    .scale = read_vector(field["scale"], Vec3::Ones()),
                    .hidden = field["hidden"].flag_or(false)};
        if (!ids_.insert(entry.id).second) field["id"].refuse("is the id of another part or placement too");
        if (entry.scale.cwiseAbs().minCoeff() < 1e-9) field["scale"].refuse("may not be 0; hide it instead");
        entry.name = usual_name;
        read_data(field, entry);
        return entry;
    }

    void read_parts(const Field& list, int parent) {
        for (const Field& field : list.items()) {
            package_.parts.push_back({read_entry(field, field["node"].text()), field["node"].text(),
                                      field["index"].index(limits::nodes), parent});
            read_parts(field["children"], static_cast<int>(package_.parts.size()) - 1);
        }
    }

    void read_own(const Field& root) {
        if (root["format"].text_or(package_format) != package_format) root["format"].refuse("is not that of a package");
        if (root["version"].whole_or(1) != 1)
            fail("it is of a version that this release does not read", "upgrade Shipshape");
        package_.kind =
            static_cast<PackageKind>(root["kind"].choice({package_kind_names.begin(), package_kind_names.end()}));
        if (root["target"])
            package_.target = static_cast<Target>(root["target"].choice({target_names.begin(), target_names.end()}));
        package_.own.id = root["model"]["uid"].text();
        if (root["model"]["path"].text() != package_model_name) root["model"]["path"].refuse("must be model.glb");
        read_data(root, package_.own);
        if (root["animations"]) package_.animations = root["animations"]["path"].text();
        if (root["animations"] && package_.kind != PackageKind::character)
            root["animations"].refuse("is only for a character");
        read_parts(root["parts"], -1);
    }

    Package package_;
    std::set<std::string> ids_;
};

std::string a_kind(const Package& package) {
    if (!package.kind) return "a scene";
    return fmt::format("{} {}", package.kind == PackageKind::object ? "an" : "a",
                       package_kind_names.at(static_cast<std::size_t>(*package.kind)));
}

/// `holders` lead down to this one. `sound` are known to hold nothing wrong.
void check_held(const Path& path, const Package& holder, std::vector<Path>& holders, std::set<Path>& sound) {
    holders.push_back(fs::weakly_canonical(path));
    for (const Placed& placed : holder.placements) {
        const Path file = fs::weakly_canonical(document_at(holders.back().parent_path() / placed.package));
        const auto refuse = [&](const std::string& cause, const char* fix) {
            throw Error({path.string(), "bad-placement",
                         fmt::format("it cannot hold {}: {}", placed.package.string(), cause), fix});
        };
        if (!fs::exists(file))
            refuse("there is no package there", "correct the path, or use shipshape package place --remove");
        if (std::ranges::find(holders, file) != holders.end())
            refuse("that makes a cycle, in which a package holds itself", "place both in a scene");
        if (holders.size() > deepest_placing)
            refuse(fmt::format("packages may be nested {} deep", deepest_placing), "place it higher up");
        const Package held = read_package(file);
        const bool may_hold =
            held.kind && (!holder.kind || (holder.kind != PackageKind::character && held.kind == PackageKind::object));
        if (!may_hold) {
            refuse(fmt::format("{} may not hold {}", a_kind(holder), a_kind(held)),
                   "a scene holds any package, and a building or an object holds objects");
        }
        if (sound.insert(file).second) check_held(file, held, holders, sound);
    }
    holders.pop_back();
}

}  // namespace

Path document_at(const Path& path) {
    const bool is_named = path.filename() == package_document_name || path.filename() == scene_name;
    if (is_named && !fs::is_directory(path)) return path;
    if (path.extension() == ".json" && !fs::is_directory(path))
        throw Error(
            {path.string(), "bad-usage", "it is neither a package's folder nor a scene.json", "name one of those"});
    const bool is_scene = !fs::exists(path / package_document_name) && is_our_document(path / scene_name);
    return path / (is_scene ? scene_name : package_document_name);
}

bool is_our_document(const Path& file) {
    const bool is_scene = file.filename() == scene_name;
    if (std::error_code error;
        (!is_scene && file.filename() != package_document_name) || !fs::is_regular_file(file, error))
        return false;
    Blob bytes;
    Json document;
    if (attempt("", [&] { document = parse_json((bytes = read_file(file)).view()); })) {
        return fs::exists(file.parent_path() / history_name) ||
               text_of(bytes.view()).find(is_scene ? R"("package")" : package_format) != std::string_view::npos;
    }
    if (!is_scene)
        return document.contains("format") ? document["format"] == package_format
                                           : document.contains("/model/uid"_json_pointer) &&
                                                 document.contains("parts") && document.contains("kind");
    const auto is_placement = [](const Json& item) { return item.contains("package"); };
    return document.is_array() && (document.empty() ? fs::exists(file.parent_path() / history_name)
                                                    : std::ranges::any_of(document, is_placement));
}

Package read_package(const Path& path, ByteView bytes) {
    return about_file(path.string(), [&] {
        refuse_placeholder(bytes, "the file");
        return Reader().read(parse_json(bytes), path.filename() == scene_name);
    });
}

Package read_package(const Path& path) {
    return read_package(path, read_file(path).view());
}

void check_placements(const Path& path, const Package& package) {
    std::vector<Path> holders;
    std::set<Path> sound;
    check_held(path, package, holders, sound);
}

// Version 4 of RFC 9562.
std::string new_uuid() {
    const auto bits = [](int count) { return random_bits() >> (32 - count); };
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", bits(32), bits(16), bits(12), 0x8000 | bits(14),
                       bits(16), bits(32));
}

Package read_changed_package(const Path& path, ByteView bytes) {
    try {
        return read_package(path, bytes);
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.remedy == document_remedy) problem.remedy = "give another value; nothing was changed";
        throw Error(std::move(problem));
    }
}

}  // namespace shipshape
