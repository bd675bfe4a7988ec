#include <algorithm>

#include "base/problem_json.h"
#include "base/shell.h"
#include "base/text.h"
#include "commands/inspect.h"
#include "image/png.h"
#include "package/document.h"
#include "serve/routes.h"
#include "sprite/bake.h"
#include "verify/release.h"

namespace shipshape::routes {
namespace {

constexpr int picture_side = 256;

/// The flags that `build` was given are not recorded, but this one shows in what it wrote.
std::string build_command(Site& site) {
    std::string command =
        "shipshape build " + shell_word(site.source().string()) + " -o " + shell_word(site.built().string());
    attempt("", [&] {
        const std::shared_ptr<const Manifest> manifest = site.manifest();
        if (std::ranges::any_of(manifest->assets, [](const auto& entry) { return !entry.second.sprite.path.empty(); }))
            command += " --sprites";
    });
    return command + " --watch";
}

ApiResponse verdict_answer(const char* when_sound, const std::vector<FileVerdict>& verdicts) {
    Problems failures;
    Problems warnings;
    for (const FileVerdict& verdict : verdicts) {
        add_problems(failures, verdict.failures, verdict.file);
        add_problems(warnings, verdict.warnings, verdict.file);
    }
    const bool is_stale = std::ranges::find(failures, "stale", &Problem::rule) != failures.end();
    return json_response({{"verdict", is_stale           ? "stale"
                                      : failures.empty() ? when_sound
                                                         : "failed"},
                          {"failures", to_json_list(failures)},
                          {"warnings", to_json_list(warnings)}});
}

}  // namespace

OrderedJson status(Site& site) {
    OrderedJson json{{"out", site.built().string()},
                     {"editable", site.is_editable()},
                     {"outStamp", site.built_stamp()},
                     {"srcStamp", site.source_stamp()}};
    if (!site.source().empty()) json.update({{"src", site.source().string()}, {"buildCommand", build_command(site)}});
    return json;
}

ApiResponse sources(Site& site, const ApiRequest& /*ask*/) {
    const std::shared_ptr<const Library> library = site.library();
    OrderedJson assets = OrderedJson::array();
    for (const Source& source : library->sources) {
        assets.push_back({{"id", source.id},
                          {"kind", source.document.empty()                    ? "model"
                                   : source.document.filename() == scene_name ? "scene"
                                                                              : "package"}});
    }
    return json_response({{"assets", std::move(assets)}, {"problems", to_json_list(library->warnings)}});
}

ApiResponse verdict(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const std::shared_ptr<const Manifest> manifest = site.manifest();
    const std::shared_ptr<const Library> library = site.library();
    const auto listed = manifest->assets.find(id);
    const auto source = std::ranges::find(library->sources, id, &Source::id);
    const auto drawn = std::ranges::find(library->drawn, id, &DrawnSource::id);
    const bool is_built =
        listed != manifest->assets.end() || (source == library->sources.end() && manifest->sprites.contains(id));
    const bool has_source =
        source != library->sources.end() || (listed == manifest->assets.end() && drawn != library->drawn.end());
    if (!is_built && !has_source)
        throw Error({"", not_found_rule, "there is no asset " + json_string(id), reload_remedy});
    if (!is_built) return verdict_answer("unbuilt", {});

    const std::unique_ptr<Store> store = open_folder_store(site.built().string());
    std::vector<FileVerdict> verdicts;
    const std::optional<Problem> error = attempt("", [&] {
        const std::vector<std::string> paths =
            listed != manifest->assets.end() ? files_of(listed->second) : files_of(manifest->sprites.at(id).sprite);
        for (const std::string& path : paths) static_cast<void>(site.built_path(path));
        if (!has_source) {
            verdicts = judge_hashes(paths, *store);
        } else if (source == library->sources.end()) {
            verdicts = judge_drawn(*drawn, *manifest, *store, false);
        } else {
            const SourceFiles files = open_source(*source);
            const Master master = prepare(*source, files);
            verdicts = judge_listed(master, files, source->model.string(), listed->second, *store, false);
            verdicts.push_back(judge_source(master, source->model.string()));
        }
    });
    if (error) verdicts.push_back({.failures = {*error}});
    return verdict_answer(has_source ? "passed" : "intact", verdicts);
}

ApiResponse inspection(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const std::optional<Source> source = site.find_asset(id);
    return {blob_of(inspect_source(source ? *source : site.lod_as_source(id, 1024)).json)};
}

ApiResponse picture(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const Source source = site.manifest()->assets.contains(id) ? site.lod_as_source(id, picture_side) : site.asset(id);
    const Master master = prepare(source, open_source(source));
    return {Blob(encode_png(draw_thumbnail(master.model, master.unit, master.conventions, picture_side))), "image/png",
            true};
}

}  // namespace shipshape::routes
