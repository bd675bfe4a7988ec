#include <algorithm>

#include "formats/sidecar.h"
#include "gltf/write.h"
#include "prepare/master.h"
#include "serve/page.h"
#include "serve/routes.h"

namespace shipshape::routes {
namespace {

constexpr std::string_view model_ending = ".glb";
constexpr std::string_view sidecar_ending = ".unit.json";

[[noreturn]] void no_such_file(const std::string& path) {
    throw Error({path, not_found_rule, "the viewer has no such file", reload_remedy});
}

ApiResponse source_manifest(const SiteLibrary& library) {
    if (library.fault) throw Error(*library.fault);
    Manifest manifest;
    for (const Source& source : library.sources) {
        manifest.assets[source.id] = {.source_path = source.relative,
                                      .sidecar = source.id + std::string(sidecar_ending),
                                      .models = {{1024, source.id + std::string(model_ending)}}};
    }
    return {blob_of(write_manifest(manifest))};
}

}  // namespace

ApiResponse page_file(Site& /*site*/, const ApiRequest& ask) {
    static const std::map<Path, std::string_view> types{
        {".html", "text/html; charset=utf-8"}, {".js", "text/javascript"}, {".css", "text/css"},
        {".wasm", "application/wasm"},         {".svg", "image/svg+xml"},  {".md", "text/plain; charset=utf-8"}};
    const std::string path = ask.path.empty() ? "index.html" : ask.path;
    const auto file = std::ranges::find(page_files(), path, &PageFile::path);
    if (file == page_files().end()) no_such_file(ask.path);
    const auto type = types.find(Path(path).extension());
    return {Blob(Bytes(file->bytes.begin(), file->bytes.end())),
            type == types.end() ? "application/octet-stream" : type->second};
}

// A page or a script from that folder would run with the viewer's own rights, so only what `build` writes is served.
ApiResponse built_file(Site& site, const ApiRequest& ask) {
    const Path path = site.built_path(ask.path);
    const bool is_ours = ask.path == manifest_name || is_hashed_name(ask.path);
    if (std::error_code error; !is_ours || !std::filesystem::is_regular_file(path, error)) no_such_file(ask.path);
    return {read_file(path), shipped_media_type(ask.path)};
}

ApiResponse source_file(Site& site, const ApiRequest& ask) {
    if (site.source().empty()) no_such_file(ask.path);
    if (ask.path == manifest_name) return source_manifest(*site.library());
    const bool is_model = ask.path.ends_with(model_ending);
    if (!is_model && !ask.path.ends_with(sidecar_ending)) no_such_file(ask.path);
    Source source = site.asset(ask.path.substr(0, ask.path.size() - (is_model ? model_ending : sidecar_ending).size()));
    site.apply_trial(ask.parameter("cut"), source);
    const std::shared_ptr<const OpenAsset> opened = site.open(source);
    const Master& master = opened->master;
    if (is_model) return {Blob(write_glb(master.model)), shipped_media_type(ask.path)};
    return json_response(to_sidecar(master.model, master.unit, usual_clip_layout(master.model, true)));
}

ApiResponse draft_file(Site& site, const ApiRequest& ask) {
    const Source source = site.asset(ask.parameter("id"));
    const std::shared_ptr<const BuiltAsset> draft = site.draft(source);
    if (ask.path == manifest_name) return {blob_of(write_manifest({{{source.id, draft->record.listing}}}))};
    if (!draft->files.contains(ask.path)) no_such_file(ask.path);
    return {draft->files.at(ask.path), shipped_media_type(ask.path)};
}

}  // namespace shipshape::routes
