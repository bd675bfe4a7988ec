#include "package/session.h"

#include "base/problem_json.h"
#include "edit/attach_clips.h"
#include "gltf/read.h"

namespace shipshape {

namespace fs = std::filesystem;

PackageReport on_document(const Path& package, const std::function<PackageReport(const Path& document)>& work) {
    PackageReport report;
    or_throw([&] {
        const Path document = document_at(package);
        report = about_file(document.string(), [&] { return work(document); });
        add_problems(report.warnings, std::exchange(report.warnings, {}), document.string());
    });
    return report;
}

void require_document(const Path& document) {
    if (fs::exists(document) || fs::exists(document.parent_path() / history_name)) return;
    fail("there is no such file", document.filename() == scene_name
                                      ? "check the path; shipshape package place makes a scene"
                                      : "check the path; shipshape package import makes a package");
}

OrderedJson open_for_change(const Path& document, const PackageStore& store) {
    const std::optional<Blob>& bytes = store.files().document;
    if (!bytes) fail("there is no such file", "shipshape package redo may bring it back");
    read_package(document, bytes->view());
    if (has_comments(bytes->view()))
        fail("it has comments, which a change would lose", "move them into keys of your own, which are kept");
    return parse_ordered_json(bytes->view());
}

PackageReport package_travel(const Path& package, int way, const std::string& version) {
    return on_document(package, [&](const Path& path) {
        require_document(path);
        PackageStore store(path);
        store.require_version(version);
        return PackageReport{.changed = true, .step = store.travel(way), .version = store.version()};
    });
}

Model read_stored_model(const Path& document, const PackageStore& store) {
    return about_file((document.parent_path() / package_model_name).string(), [&] {
        const std::optional<Blob>& bytes = store.files().model;
        if (!bytes) fail("there is no such file", "import the model again");
        return read_model(open_gltf(*bytes)).model;
    });
}

Problems check_link(Model character, const Path& animations) {
    return about_file(animations.string(), [&] {
        Model clips = read_model(open_gltf(animations, fs::absolute(animations).parent_path())).model;
        if (clips.clips.empty()) fail("it has no clips", "name a file of clips, such as shipshape merge writes");
        const RigDifferences differences = attach_clips(character, std::move(clips));
        if (!differences.faults.empty())
            fail("its skeleton does not fit: " + differences.faults[0].message, differences.faults[0].remedy);
        return differences.warnings;
    });
}

std::string to_json(const PackageReport& report) {
    OrderedJson json{{"ok", true}, {"changed", report.changed}, {"step", report.step}, {"version", report.version}};
    if (!report.id.empty()) json["id"] = report.id;
    if (report.is_import) {
        for (const auto& [key, parts] :
             {std::pair{"kept", &report.kept}, {"added", &report.added}, {"removed", &report.removed}}) {
            json[key] = OrderedJson::array();
            for (const NamedPart& part : *parts)
                json[key].push_back({{"id", part.id}, {"name", part.name}, {"node", part.node}});
        }
        json["likelyRenames"] = OrderedJson::array();
        for (const auto& [from, to] : report.likely_renames)
            json["likelyRenames"].push_back({{"from", from}, {"to", to}});
    }
    json["warnings"] = to_json_list(report.warnings);
    return to_pretty_text(json);
}

std::string to_json(const PackageView& view) {
    return to_pretty_text({{"ok", true},
                           {"document", from_ordered_text(view.document)},
                           {"undo", view.undo},
                           {"redo", view.redo},
                           {"version", view.version}});
}

}  // namespace shipshape
