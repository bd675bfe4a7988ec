#include "commands/saved_cuts.h"

namespace shipshape {

namespace fs = std::filesystem;

Path settings_folder(const Path& model) {
    const Path own = fs::absolute(model).lexically_normal().parent_path();
    for (Path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / settings_name)) return model.is_absolute() ? folder : fs::relative(folder);
    }
    return model.has_parent_path() ? model.parent_path() : ".";
}

std::string with_saved_cuts(const Path& path, const std::string& id, const std::vector<Cut>& cuts) {
    return about_file(path.string(), [&] {
        OrderedJson entries = OrderedJson::object();
        for (const Cut& cut : cuts) entries[cut.asked.name] = to_setting(cut);
        OrderedJson document = OrderedJson::object();
        if (fs::exists(path)) {
            const Blob bytes = read_file(path);
            if (has_comments(bytes.view())) {
                fail("it has comments, which saving would lose",
                     "remove them, or add this under \"assets\": " + to_json_text(id) +
                         ": { \"split\": " + to_ordered_text(entries) + " }");
            }
            document = parse_ordered_json(bytes.view());
        }
        document["assets"][id]["split"].update(entries);
        return to_compact_text(document);
    });
}

}  // namespace shipshape
