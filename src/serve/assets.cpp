#include <algorithm>

#include "base/hash.h"
#include "base/problem_json.h"
#include "base/shell.h"
#include "base/text.h"
#include "commands/inspect.h"
#include "image/png.h"
#include "package/document.h"
#include "pipeline/recorded_flags.h"
#include "serve/routes.h"
#include "sprite/bake.h"
#include "verify/release.h"

namespace shipshape::routes {
namespace {

constexpr int picture_side = 256;

/// It keeps the flags of the last build, or it would change the release.
std::string build_command(Site& site) {
    std::string command =
        "shipshape build " + shell_word(site.source().string()) + " -o " + shell_word(site.built().string());
    attempt("", [&] { command += flags_for_shell(site.manifest()->flags); });
    return command + " --watch";
}

/// What the last build said, if that is of the sources as they now are.
BuilderState current_build(Site& site, const SiteLibrary& library) {
    BuilderState state = site.builder() != nullptr ? site.builder()->state() : BuilderState();
    if (state.source_stamp != library.stamp) state.errors = state.warnings = {};
    return state;
}

Problems about(const Source& source, Problems problems) {
    std::erase_if(problems, [&](const Problem& problem) { return problem.file != source.model.string(); });
    return problems;
}

std::vector<FileVerdict> judge_model(Site& site, const Source& source, const ManifestAsset* listed, Store& store) {
    const std::shared_ptr<const OpenAsset> opened = site.open(source);
    const std::string path = source.model.string();
    if (listed == nullptr) return {};
    if (!listed->settings_hash.empty() && listed->settings_hash != short_hash(bytes_of(source.settings.as_text)))
        return {{.failures = {{path, "stale", "its settings have changed since it was built", "build it again"}}}};
    std::vector<FileVerdict> verdicts = judge_listed(opened->master, opened->files, path, *listed, store, false);
    verdicts.push_back(judge_source(opened->master, path));
    return verdicts;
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
    const std::shared_ptr<const SiteLibrary> library = site.library();
    const BuilderState build = current_build(site, *library);
    const auto real = [](const Path& path) { return path.empty() ? "" : std::filesystem::absolute(path).string(); };
    OrderedJson json{{"out", site.built().string()},
                     {"folders", Hasher().add(real(site.built())).add(real(site.source())).hex()},
                     {"editable", site.is_editable()},
                     {"outStamp", site.built_stamp() + std::to_string(build.builds)},
                     {"srcStamp", library->stamp},
                     {"faults", to_json_list(library->fault ? Problems{*library->fault} : Problems())}};
    if (!site.source().empty()) json.update({{"src", site.source().string()}, {"buildCommand", build_command(site)}});
    if (site.builder() != nullptr)
        json["build"] = {{"busy", build.is_busy},
                         {"done", build.done},
                         {"total", build.total},
                         {"errors", to_json_list(build.errors)}};
    return json;
}

ApiResponse sources(Site& site, const ApiRequest& /*ask*/) {
    const std::shared_ptr<const SiteLibrary> library = site.library();
    if (library->fault) throw Error(*library->fault);
    OrderedJson assets = OrderedJson::array();
    for (const Source& source : library->sources) {
        assets.push_back({{"id", source.id},
                          {"path", source.relative},
                          {"kind", source.document.empty()                    ? "model"
                                   : source.document.filename() == scene_name ? "scene"
                                                                              : "package"}});
    }
    return json_response({{"assets", std::move(assets)}, {"problems", to_json_list(library->warnings)}});
}

ApiResponse clip_files(Site& site, const ApiRequest& /*ask*/) {
    OrderedJson sizes = OrderedJson::array();
    const std::shared_ptr<const Manifest> manifest = site.manifest();
    for (const auto& [id, listed] : manifest->assets) {
        if (listed.animations.empty()) continue;
        if (const auto status = file_status(site.built() / listed.animations))
            sizes.push_back({{"path", listed.animations}, {"bytes", status->size}});
    }
    return json_response(sizes);
}

ApiResponse verdict(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const std::shared_ptr<const Manifest> manifest = site.manifest();
    const std::shared_ptr<const SiteLibrary> library = site.library();
    if (library->fault) return verdict_answer("failed", {{.failures = {*library->fault}}});
    const ManifestAsset* listed = manifest->assets.contains(id) ? &manifest->assets.at(id) : nullptr;
    const auto source = std::ranges::find(library->sources, id, &Source::id);
    const auto drawn = std::ranges::find(library->drawn, id, &DrawnSource::id);
    const bool has_model = source != library->sources.end();
    const bool is_built = listed != nullptr || (!has_model && manifest->sprites.contains(id));
    const bool has_source = has_model || (listed == nullptr && drawn != library->drawn.end());
    if (!is_built && !has_source)
        throw Error({"", not_found_rule, "there is no asset " + json_string(id), reload_remedy});
    const BuilderState build = current_build(site, *library);
    if (has_model && !about(*source, build.errors).empty())
        return verdict_answer("failed", {{.failures = about(*source, build.errors)}});

    const std::unique_ptr<Store> store = open_folder_store(site.built().string());
    std::vector<FileVerdict> verdicts;
    const std::optional<Problem> error = attempt("", [&] {
        std::vector<std::string> paths;
        if (is_built) paths = listed != nullptr ? files_of(*listed) : files_of(manifest->sprites.at(id).sprite);
        for (const std::string& path : paths) static_cast<void>(site.built_path(path));
        if (has_model) {
            verdicts = judge_model(site, *source, listed, *store);
            verdicts.push_back({.warnings = about(*source, build.warnings)});
        } else if (is_built) {
            verdicts = has_source ? judge_drawn(*drawn, *manifest, *store, false) : judge_hashes(paths, *store);
        }
    });
    if (error) verdicts.push_back({.failures = {*error}});
    return verdict_answer(!is_built ? "unbuilt" : has_source ? "passed" : "intact", verdicts);
}

ApiResponse inspection(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const std::optional<Source> found = site.find_asset(id);
    const Source source = found ? *found : site.lod_as_source(id, 1024);
    const std::shared_ptr<const OpenAsset> opened = site.open(source);
    return {blob_of(inspect_master(source, opened->files, opened->master).json)};
}

ApiResponse picture(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const Source source = site.manifest()->assets.contains(id) ? site.lod_as_source(id, picture_side) : site.asset(id);
    const Master master = prepare(source, open_source(source));
    return {Blob(encode_png(draw_thumbnail(master.model, master.unit, master.conventions, picture_side))), "image/png",
            true};
}

}  // namespace shipshape::routes
