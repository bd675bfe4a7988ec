#include "commands/saved_settings.h"

namespace shipshape {

namespace {

namespace fs = std::filesystem;

void merge_members(OrderedJson& into, const OrderedJson& from, int depth) {
    if (depth < 0 || !from.is_object() || !into.is_object()) {
        into = from == OrderedJson::object() ? OrderedJson(true) : from;
        return;
    }
    for (const auto& [key, value] : from.items()) merge_members(into[key], value, depth - 1);
}

}  // namespace

Path settings_folder(const Path& model) {
    const Path own = fs::absolute(model).lexically_normal().parent_path();
    for (Path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / settings_name)) return model.is_absolute() ? folder : fs::relative(folder);
    }
    return model.has_parent_path() ? model.parent_path() : ".";
}

OrderedJson open_settings_to_change(const Path& path, const OrderedJson& entries) {
    return about_file(path.string(), [&] {
        if (!fs::exists(path)) return OrderedJson::object();
        const Blob bytes = read_file(path);
        if (has_comments(bytes.view())) {
            std::string members;
            for (const auto& [id, entry] : entries.items())
                members += (members.empty() ? "" : ", ") + to_json_text(id) + ": " + to_ordered_text(entry);
            fail("it has comments, which saving would lose", "remove them, or add this under \"assets\": " + members);
        }
        return parse_ordered_json(bytes.view());
    });
}

std::string with_settings(const Path& path, const OrderedJson& entries, int depth) {
    OrderedJson document = open_settings_to_change(path, entries);
    for (const auto& [id, settings] : entries.items()) {
        document["assets"].emplace(id, OrderedJson::object());
        merge_members(document["assets"][id], settings, depth);
    }
    return to_compact_text(document);
}

std::string with_saved_cuts(const Path& path, const std::string& id, const std::vector<Cut>& cuts) {
    OrderedJson entries = OrderedJson::object();
    for (const Cut& cut : cuts) entries[cut.asked.name] = to_setting(cut);
    return with_settings(path, {{id, {{"split", entries}}}}, 1);
}

}  // namespace shipshape
