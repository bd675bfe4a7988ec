#include "serve/settings_history.h"

#include <ranges>

#include "base/hash.h"
#include "commands/saved_settings.h"

namespace shipshape {
namespace {

std::string version_of(const OrderedJson& entry) {
    return content_hash(bytes_of(to_json_text(entry)));
}

bool is_same_file(const std::optional<Blob>& a, const std::optional<Blob>& b) {
    return a && b ? text_of(a->view()) == text_of(b->view()) : !a && !b;
}

}  // namespace

SettingsHistory::State SettingsHistory::read(const std::string& id, const std::string& version) {
    State now{OrderedJson::object()};
    if (std::filesystem::exists(file_)) {
        now.file = read_file(file_);
        OrderedJson document = about_file(file_.string(), [&] { return parse_ordered_json(now.file->view()); });
        if (!id.empty()) {
            now.entry = document.value("assets", now.entry).value(id, now.entry);
        } else {
            document.erase("assets");
            now.entry = document;
        }
    }
    for (std::vector<Step>* steps : {&steps_[id].undo, &steps_[id].redo}) {
        if (!steps->empty() && version_of(steps->back().from.entry) != version_of(now.entry)) steps->clear();
    }
    if (!version.empty() && version != version_of(now.entry))
        throw Error({file_.string(), "changed-since", "it has changed since the page read it, and was left as it is",
                     "look at it as it is now, and make your change again"});
    return now;
}

Blob SettingsHistory::with_entry(const std::string& id, const OrderedJson& entry) const {
    OrderedJson document = open_settings_to_change(file_, {{id.empty() ? "**" : id, entry}});
    OrderedJson assets = document.value("assets", OrderedJson::object());
    if (id.empty()) {
        document = entry;
    } else if (entry.empty()) {
        assets.erase(id);
    } else {
        assets[id] = entry;
    }
    if (!assets.empty() || document.contains("assets")) document["assets"] = assets;
    return blob_of(to_compact_text(document));
}

SettingsHistory::View SettingsHistory::view(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    View view{read(id, "").entry};
    view.version = version_of(view.entry);
    for (const Step& step : std::views::reverse(steps_[id].undo)) view.undo.push_back(step.label);
    for (const Step& step : std::views::reverse(steps_[id].redo)) view.redo.push_back(step.label);
    return view;
}

void SettingsHistory::change(const std::string& id, const std::string& version, const std::string& label,
                             const std::function<void(OrderedJson& entry)>& edit,
                             const std::function<void(ByteView)>& check) {
    const std::scoped_lock lock(mutex_);
    const State before = read(id, version);
    OrderedJson entry = before.entry;
    edit(entry);
    if (entry == before.entry) return;
    check(with_entry(id, entry).view());
    // The check can take seconds, in which an editor may have saved the file.
    const State last = read(id, version_of(before.entry));
    const Blob text = with_entry(id, entry);
    write_file(behind_links(file_), text.view());
    steps_[id].undo.push_back({label, {entry, text}, last});
    steps_[id].redo.clear();
}

std::string SettingsHistory::travel(const std::string& id, const std::string& version, int way) {
    const std::scoped_lock lock(mutex_);
    const State now = read(id, version);
    auto& [undo, redo] = steps_[id];
    std::vector<Step>& steps = way < 0 ? undo : redo;
    if (steps.empty()) fail(way < 0 ? "there is nothing to undo" : "there is nothing to redo", "none is needed");
    Step step = steps.back();
    // Where nothing else has changed, the file gets its very bytes back.
    if (!is_same_file(now.file, step.from.file)) step.to.file = with_entry(id, step.to.entry);
    if (step.to.file) {
        write_file(behind_links(file_), step.to.file->view());
    } else {
        std::filesystem::remove(file_);
    }
    steps.pop_back();
    (way < 0 ? redo : undo).push_back({step.label, step.to, now});
    return step.label;
}

}  // namespace shipshape
