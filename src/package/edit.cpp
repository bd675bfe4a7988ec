#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "package/apply.h"
#include "package/atomic_change.h"
#include "package/session.h"
#include "package/tree.h"

namespace shipshape {
namespace {

using Entries = std::vector<OrderedJson*>;

OrderedJson& placements_of(OrderedJson& document) {
    return document.is_array() ? document : document["placements"];
}

Entries placement_entries(OrderedJson& document) {
    Entries entries;
    if (!document.is_array() && !document.contains("placements")) return entries;
    for (OrderedJson& entry : placements_of(document)) entries.push_back(&entry);
    return entries;
}

std::string text_at(const OrderedJson& entry, const char* key) {
    return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
}

/// An id wins over a label, and a label over a node's name.
OrderedJson& find_entry(const Entries& entries, const std::string& wanted, const char* what) {
    constexpr std::size_t shortest_prefix = 8;
    for (const std::string_view key : {"id", "name", "node", "prefix"}) {
        Entries found;
        std::vector<std::string> ids;
        for (OrderedJson* entry : entries) {
            const bool fits = key == "prefix"
                                  ? wanted.size() >= shortest_prefix && text_at(*entry, "id").starts_with(wanted)
                                  : text_at(*entry, std::string(key).c_str()) == wanted;
            if (!fits) continue;
            found.push_back(entry);
            ids.push_back(text_at(*entry, "id"));
        }
        if (found.size() == 1) return *found[0];
        if (found.size() > 1)
            fail(fmt::format("{} could be any of {}: {}", json_string(wanted), found.size(), some_of(ids)),
                 "name it by its id");
    }
    fail(fmt::format("no {} is called {}", what, json_string(wanted)), "shipshape package show lists them");
}

void set_or_drop(OrderedJson& entry, const char* key, const OrderedJson& value, const OrderedJson& usual) {
    if (value == usual) {
        entry.erase(key);
    } else {
        entry[key] = value;
    }
}

void set_members(OrderedJson& entry, const char* key, const decltype(PackageEdit::fields)& changes) {
    if (changes.empty()) return;
    OrderedJson members = entry.contains(key) && entry[key].is_object() ? entry[key] : OrderedJson::object();
    for (const auto& [name, text] : changes) {
        if (name.empty()) fail(fmt::format("one of the {} has no name", key), "write NAME=VALUE");
        if (text) {
            members[name] = parse_ordered_json(bytes_of(*text));
            // A whole number past 64 bits would be rounded.
            if (members[name].is_number_float() && text->find_first_of(".eE") == std::string::npos)
                members[name] = *text;
        } else if (members.erase(name) == 0) {
            fail(fmt::format("{} is not among its {}", json_string(name), key), "shipshape package show lists them");
        }
    }
    set_or_drop(entry, key, members, OrderedJson::object());
}

void apply_edit(const PackageEdit& edit, OrderedJson& entry) {
    if (edit.name) entry["name"] = *edit.name;
    for (const auto& [key, numbers, usual] :
         {std::tuple{"move", &edit.move_m, 0.0}, {"turn", &edit.turn_deg, 0.0}, {"scale", &edit.scale, 1.0}}) {
        if (!*numbers) continue;
        if (!Vec3((*numbers)->data()).allFinite()) fail(fmt::format("its {} is not finite", key), "give three numbers");
        set_or_drop(entry, key, **numbers, {usual, usual, usual});
    }
    if (edit.scale && Vec3(edit.scale->data()).cwiseAbs().minCoeff() < 1e-9)
        fail("a scale may not be 0, so nothing was changed", "give another, or hide it instead");
    if (edit.hidden) set_or_drop(entry, "hidden", *edit.hidden, false);
    set_members(entry, "fields", edit.fields);
    set_members(entry, "components", edit.components);
}

/// Changes a document under its lock. `change` returns the step's label, and `check` sees the result before it is
/// written.
PackageReport rewrite(const Path& path, const std::function<std::string(OrderedJson& document)>& change,
                      const std::function<Problems(const Package& package, const PackageStore& store)>& check,
                      const std::string& version = "", bool may_be_new = false) {
    if (!may_be_new) require_document(path);
    PackageStore store(path);
    store.require_version(version);
    OrderedJson document = may_be_new && !store.files().document ? OrderedJson::array() : open_for_change(path, store);
    const OrderedJson before = document;
    PackageReport report{.step = change(document)};
    const Blob bytes = blob_of(to_compact_text(document));
    report.warnings = check(read_changed_package(path, bytes.view()), store);
    report.changed =
        store.commit(document == before ? store.files() : PackageFiles{bytes, store.files().model}, report.step);
    report.version = store.version();
    return report;
}

Problems no_check(const Package& /*package*/, const PackageStore& /*store*/) {
    return {};
}

/// As it is written in a document, which may be moved together with what it names.
std::string path_from(const Path& document, const Path& target) {
    return target.lexically_relative(lasting_path(document.parent_path())).generic_string();
}

}  // namespace

PackageReport package_part(const Path& package, const std::string& part, const PackageEdit& edit) {
    return on_document(package, [&](const Path& path) {
        const bool moves = edit.move_m || edit.turn_deg || edit.scale;
        if (!moves && !edit.name && !edit.hidden && edit.fields.empty() && edit.components.empty())
            fail("no edit was asked for", "see shipshape package part --help");
        std::string id;
        const auto change = [&](OrderedJson& document) -> std::string {
            if (part.empty() && (moves || edit.hidden || document.is_array()))
                fail(document.is_array() ? "a scene is only its placements"
                                         : "a package itself has only a name, fields and components",
                     "name a part or a placement");
            Entries entries = placement_entries(document);
            if (document.contains("parts"))
                std::ranges::copy(flattened(document["parts"]), std::back_inserter(entries));
            OrderedJson& entry = part.empty() ? document : find_entry(entries, part, "part or placement");
            apply_edit(edit, entry);
            id = text_at(entry, "id");
            return part.empty() ? "edit the package" : "edit " + text_at(entry, "name");
        };
        // Only this part is tried, so that another's broken edit does not stand in its way.
        return rewrite(
            path, change,
            [&](Package edited, const PackageStore& store) {
                std::erase_if(edited.parts, [&](const PackagePart& other) { return other.id != id; });
                if (!moves || edited.parts.empty()) return Problems();
                edited.parts[0].parent = -1;
                Model model = read_stored_model(path, store);
                apply_package(edited, model);
                return Problems();
            },
            edit.version);
    });
}

PackageReport package_link(const Path& package, const Path& animations) {
    return on_document(package, [&](const Path& path) {
        const auto change = [&](OrderedJson& document) -> std::string {
            if (!document.is_object() || document["kind"] != "character")
                fail("only a character has animations", "import it with --kind character");
            if (animations.empty()) return document.erase("animations") > 0 ? "unlink its animations" : "";
            document["animations"]["path"] =
                path_from(path, lasting_path(animations.parent_path()) / animations.filename());
            return "link " + animations.filename().string();
        };
        return rewrite(path, change, [&](const Package& /*package*/, const PackageStore& store) {
            return animations.empty() ? Problems() : check_link(read_stored_model(path, store), animations);
        });
    });
}

PackageReport package_place(const Path& package, const Path& placed, const PackageEdit& edit) {
    return on_document(package, [&](const Path& path) {
        const Path held = document_at(placed);
        const Path folder = lasting_path(held.parent_path());
        const bool is_scene = path.filename() == scene_name;
        if (is_scene && is_our_document(path.parent_path() / package_document_name))
            fail("a scene may not lie in a package's folder", "put it beside the package");
        const std::string id = new_uuid();
        OrderedJson entry{{"id", id},
                          {"name", folder.filename().string()},
                          {"package", path_from(path, held.filename() == scene_name ? folder / scene_name : folder)}};
        apply_edit(edit, entry);
        const auto check = [&](Package holder) {
            holder.placements.erase(holder.placements.begin(), holder.placements.end() - 1);
            check_placements(lasting_path(path.parent_path()) / path.filename(), holder);
            return Problems();
        };
        // What would be refused must not even make a new scene's folder.
        if (is_scene) check(read_package(path, bytes_of(to_compact_text(OrderedJson::array({entry})))));

        // Two packages that were placed in each other at once would each find no cycle, so all placing takes turns.
        std::optional<FolderLock> turn;
        if (!is_scene && lasting_path(path.parent_path()) != folder.root_path()) turn.emplace(folder.root_path());
        const auto change = [&](OrderedJson& document) {
            placements_of(document).push_back(entry);
            return "place " + text_at(entry, "name");
        };
        PackageReport report = rewrite(
            path, change, [&](const Package& holder, const PackageStore& /*store*/) { return check(holder); },
            edit.version, is_scene);
        report.id = id;
        return report;
    });
}

PackageReport package_remove_placement(const Path& package, const std::string& placement) {
    return on_document(package, [&](const Path& path) {
        const auto change = [&](OrderedJson& document) {
            const Entries entries = placement_entries(document);
            const OrderedJson* entry = &find_entry(entries, placement, "placement");
            std::string step = "remove " + text_at(*entry, "name");
            placements_of(document).erase(std::ranges::find(entries, entry) - entries.begin());
            return step;
        };
        return rewrite(path, change, no_check);
    });
}

PackageReport package_undo(const Path& package) {
    return package_travel(package, -1, "");
}

PackageReport package_redo(const Path& package) {
    return package_travel(package, 1, "");
}

PackageView package_show(const Path& package) {
    PackageView view;
    on_document(package, [&](const Path& path) {
        require_document(path);
        const PackageStore store(path);
        const std::optional<Blob>& bytes = store.files().document;
        if (bytes) read_package(path, bytes->view());
        view = {bytes ? to_compact_text(parse_ordered_json(bytes->view())) : "null", store.labels(-1), store.labels(1),
                store.version()};
        return PackageReport();
    });
    return view;
}

}  // namespace shipshape
