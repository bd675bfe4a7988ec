#include "serve/site.h"

#include <algorithm>

#include "base/folders.h"
#include "base/hash.h"
#include "base/text.h"
#include "package/document.h"
#include "serve/api.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

Problem outside(const std::string& file, const Path& folder) {
    return {file, forbidden_rule, "it leads outside " + folder.string() + ", and the viewer does not go there",
            "use a file inside that folder, and no link to one outside it"};
}

Path path_inside(const Path& folder, const std::string& relative) {
    const Path below(relative);
    const bool is_plain = !relative.empty() && relative.find('\0') == std::string::npos && !leads_outside(below);
    if (!is_plain || !is_inside(folder / below, folder)) throw Error(outside(relative, folder));
    return folder / below;
}

}  // namespace

Site::Site(Path built, Path source) : built_(std::move(built)), source_(std::move(source)) {
    if (!fs::exists(built_ / manifest_name))
        throw Error({built_.string(), "unreadable", "there is no manifest there",
                     "name the folder that shipshape build wrote"});
    manifest();
    if (!source_.empty() && !fs::exists(source_))
        throw Error({source_.string(), "unreadable", "there is no such file or folder", "check the path"});
    is_editable_ = fs::is_directory(source_) && !is_our_document(source_ / package_document_name);
}

std::string Site::built_stamp() const {
    std::string stamp;
    attempt("", [&] { stamp = content_hash(read_file(built_path(manifest_name)).view()); });
    return stamp;
}

std::string Site::source_stamp() const {
    std::string stamp;
    if (source_.empty()) return stamp;
    // A file can vanish while it is being listed.
    attempt("", [&] {
        stamp = stamp_of(fs::is_directory(source_) ? visible_files(source_)
                                                   : std::vector{source_, source_.parent_path() / settings_name,
                                                                 source_.parent_path() / "animations.glb"});
    });
    return stamp;
}

std::shared_ptr<const Manifest> Site::manifest() {
    const Path path = built_path(manifest_name);
    const Blob bytes = read_file(path);
    const std::string stamp = content_hash(bytes.view());
    const std::scoped_lock lock(mutex_);
    if (manifest_.first != stamp)
        manifest_ = {stamp, std::make_shared<const Manifest>(
                                about_file(path.string(), [&] { return read_manifest(bytes.view()); }))};
    return manifest_.second;
}

Library Site::list_sources() const {
    Library library;
    if (source_.empty()) return library;
    // A lone model has its settings and its clips beside it.
    const Path fence = fs::is_directory(source_) ? source_ : fs::absolute(source_).parent_path();
    const auto strays = [&](const Path& file) {
        if (file.empty() || is_inside(file, fence)) return false;
        library.warnings.push_back(outside(file.string(), fence));
        return true;
    };
    if (strays(fence / settings_name)) return library;
    const std::optional<Problem> error = attempt(source_.string(), [&] { library = find_sources(source_); });
    if (error && error->rule != "no-assets") library.warnings.push_back(*error);
    std::erase_if(library.sources, [&](const Source& asset) {
        return strays(asset.model) || strays(asset.document) || strays(asset.animations);
    });
    std::erase_if(library.drawn, [&](const DrawnSource& drawn) { return strays(drawn.file); });
    return library;
}

std::shared_ptr<const Library> Site::library() {
    const std::string stamp = source_stamp();
    const std::scoped_lock lock(mutex_);
    if (!library_.second || stamp.empty() || library_.first != stamp)
        library_ = {stamp, std::make_shared<const Library>(list_sources())};
    return library_.second;
}

std::optional<Source> Site::find_asset(const std::string& id) {
    const std::shared_ptr<const Library> all = library();
    const auto found = std::ranges::find(all->sources, id, &Source::id);
    return found == all->sources.end() ? std::nullopt : std::optional(*found);
}

Source Site::asset(const std::string& id) {
    if (std::optional<Source> found = find_asset(id)) return std::move(*found);
    throw Error({source_.string(), not_found_rule, "there is no source for " + json_string(id),
                 source_.empty() ? "run shipshape view again with --src" : reload_remedy});
}

Source Site::lod_as_source(const std::string& id, int tier) {
    const std::shared_ptr<const Manifest> all = manifest();
    const auto found = all->assets.find(id);
    if (found == all->assets.end() || found->second.models.empty())
        throw Error({built_.string(), not_found_rule, "the manifest has no asset " + json_string(id), reload_remedy});
    const ManifestAsset& listed = found->second;
    std::string path = listed.models.front().path;
    for (const ManifestLod& lod : listed.models) path = lod.tier >= tier ? lod.path : path;
    return {id, built_path(path), listed.animations.empty() ? Path() : built_path(listed.animations), built_, path};
}

Path Site::built_path(const std::string& relative) const {
    return path_inside(built_, relative);
}

Path Site::editable_path(const std::string& relative) const {
    if (!is_editable_) {
        throw Error({"", forbidden_rule, "there is no source folder to edit",
                     "run shipshape view again with --src and the folder that holds your models"});
    }
    if (is_dangling(source_ / relative))
        throw Error({relative, forbidden_rule, "it is a link that leads nowhere",
                     "remove the link, or restore what it led to"});
    return path_inside(source_, relative);
}

std::string Site::keep_trial(const std::string& id, const Cut& cut) {
    const std::string key = Hasher().add(id).add(cut.asked.name).add(to_pretty_text(to_setting(cut))).hex();
    const std::scoped_lock lock(mutex_);
    return trials_.insert_or_assign(key, std::pair(id, cut)).first->first;
}

void Site::apply_trial(const std::string& key, Source& asset) {
    const std::scoped_lock lock(mutex_);
    const auto trial = trials_.find(key);
    if (trial != trials_.end() && trial->second.first == asset.id)
        asset.settings.cuts[trial->second.second.asked.name] = trial->second.second;
}

}  // namespace shipshape
