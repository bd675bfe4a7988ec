#include <algorithm>

#include "base/text.h"
#include "gltf/read.h"
#include "import/open_model.h"
#include "package/document.h"
#include "package/session.h"
#include "serve/routes.h"
#include "serve/upload.h"
#include "shipshape/package.h"

namespace shipshape::routes {
namespace {

namespace fs = std::filesystem;

/// The folder that the package `id` has, or would have.
Path package_folder(const Site& site, const std::string& id) {
    const Path folder = site.editable_path(id);
    const auto is_odd = [](const Path& name) { return name.empty() || name.string().starts_with('.'); };
    if (std::ranges::any_of(Path(id), is_odd))
        throw Error({id, "bad-usage", "a package's name may not end in / or have a part that begins with a dot",
                     "name it like town/mill"});
    for (const char* name : {package_document_name, package_model_name, history_name})
        static_cast<void>(site.editable_path(id + "/" + name));
    return folder;
}

/// A package's folder, or a scene's file.
Path editable_document(Site& site, const std::string& id) {
    static_cast<void>(site.editable_path(id));
    const Source source = site.asset(id);
    if (source.document.empty())
        throw Error({source.model.string(), "bad-usage", "it is a plain model, and keeps no edits",
                     "import it into a package"});
    if (source.document.filename() != scene_name) return package_folder(site, id);
    static_cast<void>(site.editable_path((Path(id).parent_path() / history_name).string()));
    return source.document;
}

ApiResponse step_answer(const PackageReport& report) {
    return {blob_of(to_json(report))};
}

ApiResponse step(Site& site, const ApiRequest& ask, int way) {
    const Json json = parse_json(bytes_of(ask.body));
    const Field request(json, reload_remedy);
    return step_answer(
        package_travel(editable_document(site, request["id"].text()), way, request["version"].text_or("")));
}

std::optional<std::array<double, 3>> read_triple(const Field& field) {
    if (!field) return std::nullopt;
    const std::vector<double> numbers = field.numbers(3);
    return std::array{numbers[0], numbers[1], numbers[2]};
}

std::vector<std::pair<std::string, std::optional<std::string>>> read_changes(const Field& set, const Field& unset) {
    std::vector<std::pair<std::string, std::optional<std::string>>> changes;
    for (const std::string& key : unset.texts()) changes.emplace_back(key, std::nullopt);
    for (const auto& [key, value] : set.members())
        changes.emplace_back(key, value ? to_json_text(value.json()) : "null");
    return changes;
}

}  // namespace

ApiResponse show_package(Site& site, const ApiRequest& ask) {
    return {blob_of(to_json(package_show(editable_document(site, ask.parameter("id")))))};
}

ApiResponse import_model(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    std::optional<PackageReport> question;
    const auto confirm = [&](const PackageReport& report) {
        if (ask.parameter("replace").empty()) question = report;
        return !question;
    };
    PackageImport options{.package = package_folder(site, id), .confirm = confirm, .version = ask.parameter("version")};
    if (const std::optional<Source> taken = site.find_asset(id);
        taken && taken->document.filename() != package_document_name)
        throw Error(
            {taken->model.string(), "id-clash", "it has the id " + id + " already", "give the package another name"});
    if (const Json kind = ask.parameter("kind"); !ask.parameter("kind").empty())
        options.kind = static_cast<PackageKind>(
            Field(kind, reload_remedy).choice({package_kind_names.begin(), package_kind_names.end()}));
    options.dry_run = ask.parameter("replace").empty() && fs::exists(options.package / package_document_name);

    // The history and the messages call the model by its file's name.
    const std::string given = Path(ask.parameter("name")).filename().string();
    const std::string name =
        given.empty() || given.starts_with('.') || given.find('\0') != std::string::npos ? package_model_name : given;
    const UploadFolder upload(site.source());
    write_file(options.model = upload.path() / name, bytes_of(ask.body), Durability::process_crash);
    PackageReport report;
    const std::optional<Problem> error = attempt(name, [&] {
        if (read_model(open_model(options.model, upload.path())).model.meshes.empty()) throw Error(meshless(name));
        report = package_import(options);
    });
    if (error && !question) throw Error(upload.as_uploaded(*error));
    if (question) report = *question;
    for (Problem& warning : report.warnings) warning = upload.as_uploaded(warning);
    return step_answer(report);
}

ApiResponse edit_part(Site& site, const ApiRequest& ask) {
    const Json json = parse_json(bytes_of(ask.body));
    const Field request(json, reload_remedy);
    PackageEdit edit{.move_m = read_triple(request["move"]),
                     .turn_deg = read_triple(request["turn"]),
                     .scale = read_triple(request["scale"]),
                     .fields = read_changes(request["fields"], request["unsetFields"]),
                     .components = read_changes(request["components"], request["unsetComponents"]),
                     .version = request["version"].text_or("")};
    if (request["name"]) edit.name = request["name"].text();
    if (request["hidden"]) edit.hidden = request["hidden"].flag_or(false);
    return step_answer(package_part(editable_document(site, request["id"].text()), request["part"].text_or(""), edit));
}

ApiResponse undo(Site& site, const ApiRequest& ask) {
    return step(site, ask, -1);
}

ApiResponse redo(Site& site, const ApiRequest& ask) {
    return step(site, ask, 1);
}

}  // namespace shipshape::routes
