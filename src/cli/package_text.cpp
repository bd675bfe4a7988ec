#include "cli/package_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json.h"
#include "base/shell.h"
#include "base/text.h"

namespace shipshape::cli {
namespace {

std::string label_of(const std::string& name, const std::string& node) {
    return name == node ? (name.empty() ? "(unnamed)" : name) : fmt::format("{} ({})", name, node);
}

std::string text_at(const OrderedJson& entry, const char* key) {
    return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
}

std::string edits_of(const OrderedJson& entry) {
    std::string text;
    for (const char* key : {"move", "turn", "scale", "fields", "components"}) {
        if (entry.contains(key)) text += fmt::format("  {} {}", key, entry[key].dump());
    }
    return entry.value("hidden", OrderedJson()) == true ? text + "  hidden" : text;
}

void add_entries(const OrderedJson& entries, const char* origin, std::size_t depth, std::string& text) {
    for (const OrderedJson& entry : entries) {
        text += printable(fmt::format("  {:.8}  {:{}}{}{}", text_at(entry, "id"), "", 2 * depth,
                                      label_of(text_at(entry, "name"), text_at(entry, origin)), edits_of(entry)));
        text += '\n';
        if (entry.contains("children") && entry["children"].is_array())
            add_entries(entry["children"], origin, depth + 1, text);
    }
}

}  // namespace

std::string pairing_text(const PackageReport& report) {
    std::string text = fmt::format("{} kept, {} added, {} removed.\n", counted(report.kept.size(), "part"),
                                   grouped(report.added.size()), grouped(report.removed.size()));
    for (const auto& [title, parts] :
         {std::pair{"kept", &report.kept}, {"added", &report.added}, {"removed", &report.removed}}) {
        std::vector<std::string> labels;
        for (const NamedPart& part : *parts) labels.push_back(printable(label_of(part.name, part.node)));
        if (!labels.empty()) text += fmt::format("  {:<8} {}\n", title, fmt::join(labels, ", "));
    }
    for (const auto& [from, to] : report.likely_renames) {
        text += printable(fmt::format("{} has the geometry that {} had; if it is the same part, add --rename {}", to,
                                      from, shell_word(fmt::format("{}={}", from, to))));
        text += '\n';
    }
    return text;
}

std::string outline_text(const PackageView& view) {
    OrderedJson document = from_ordered_text(view.document);
    std::string text = document.is_null() ? "There is nothing here now.\n" : document.is_array() ? "scene\n" : "";
    if (document.is_object()) {
        const std::string name = text_at(document, "name");
        text = printable(fmt::format("{}{}, size {} m{}", name.empty() ? "" : name + ": ", text_at(document, "kind"),
                                     document["size"].dump(), edits_of(document)));
        if (document.contains("animations"))
            text += printable(", animations " + text_at(document["animations"], "path"));
        text += "\nparts\n";
        add_entries(document["parts"], "node", 0, text);
    }
    const OrderedJson placements = document.is_object() ? document["placements"] : document;
    if (!placements.empty()) text += "placements\n";
    add_entries(placements, "package", 0, text);
    for (const auto& [way, steps] : {std::pair{"undo", &view.undo}, {"redo", &view.redo}}) {
        if (!steps->empty()) text += printable(fmt::format("{}: {}", way, some_of(*steps))) + "\n";
    }
    return text;
}

}  // namespace shipshape::cli
