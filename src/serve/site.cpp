#include "serve/site.h"

#include <algorithm>

#include "base/folders.h"
#include "base/hash.h"
#include "base/text.h"
#include "import/model_format.h"
#include "package/document.h"
#include "pipeline/stages.h"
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

Site::Site(const ViewOptions& options)
    : built_(options.built), source_(options.source), settings_(source_ / settings_name) {
    const bool is_built = fs::exists(built_ / manifest_name);
    if (options.watch) {
        if (source_.empty())
            throw Error({"", "bad-usage", "--watch has nothing to build", "name the sources with --src"});
        choose_recipe(Settings(), *options.watch);
        // Beside a release, a folder that is not there is more likely a misspelt one.
        if (!is_built && !fs::exists(source_) && !format_named(source_)) fs::create_directories(source_);
    } else if (!is_built) {
        throw Error({built_.string(), "unreadable", "there is no manifest there",
                     "name the folder that shipshape build wrote, or add --src and --watch to build into this one"});
    }
    manifest();
    if (!source_.empty() && !fs::exists(source_))
        throw Error({source_.string(), "unreadable", "there is no such file or folder", "check the path"});
    is_editable_ = fs::is_directory(source_) && !is_our_document(source_ / package_document_name);
    if (!options.watch) return;
    BuildOptions build = *options.watch;
    build.source = source_;
    build.output = built_;
    builder_.emplace(std::move(build), [this] { return source_stamp(); }, options.on_built);
}

SettingsHistory& Site::settings() {
    static_cast<void>(editable_path(settings_name));
    if (const std::optional<Problem> fault = library()->fault) throw Error(*fault);
    return settings_;
}

std::string Site::built_stamp() {
    std::vector<Path> files{built_ / manifest_name};
    attempt("", [&] {
        for (const std::string& file : files_of(*manifest())) files.push_back(built_ / file);
    });
    return stamp_of(files);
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
    if (!fs::exists(path)) return std::make_shared<const Manifest>();
    const Blob bytes = read_file(path);
    const std::string stamp = content_hash(bytes.view());
    const std::scoped_lock lock(mutex_);
    if (manifest_.first != stamp)
        manifest_ = {stamp, std::make_shared<const Manifest>(
                                about_file(path.string(), [&] { return read_manifest(bytes.view()); }))};
    return manifest_.second;
}

SiteLibrary Site::list_sources() const {
    SiteLibrary library;
    if (source_.empty()) return library;
    // A lone model has its settings and its clips beside it.
    const Path fence = fs::is_directory(source_) ? source_ : fs::absolute(source_).parent_path();
    const auto strays = [&](const Path& file) {
        if (file.empty() || is_inside(file, fence)) return false;
        library.warnings.push_back(outside(file.string(), fence));
        return true;
    };
    if (strays(fence / settings_name)) return library;
    const std::optional<Problem> error = attempt(source_.string(), [&] { library = {find_sources(source_)}; });
    if (error && error->rule != "no-assets") library.fault = error;
    std::erase_if(library.sources, [&](const Source& asset) {
        return strays(asset.model) || strays(asset.document) || strays(asset.animations);
    });
    std::erase_if(library.drawn, [&](const DrawnSource& drawn) { return strays(drawn.file); });
    return library;
}

std::shared_ptr<const SiteLibrary> Site::library() {
    const std::string stamp = source_stamp();
    const std::scoped_lock lock(mutex_);
    if (!library_ || stamp.empty() || library_->stamp != stamp) {
        SiteLibrary listed = list_sources();
        listed.stamp = stamp;
        library_ = std::make_shared<const SiteLibrary>(std::move(listed));
    }
    return library_;
}

std::optional<Source> Site::find_asset(const std::string& id) {
    const std::shared_ptr<const SiteLibrary> all = library();
    if (all->fault) throw Error(*all->fault);
    const auto found = std::ranges::find(all->sources, id, &Source::id);
    return found == all->sources.end() ? std::nullopt : std::optional(*found);
}

Source Site::asset(const std::string& id) {
    if (std::optional<Source> found = find_asset(id)) return std::move(*found);
    throw Error({source_.string(), not_found_rule, "there is no source for " + json_string(id),
                 source_.empty() ? "run shipshape view again with --src" : reload_remedy});
}

std::string Site::key_of(const Source& asset) const {
    Hasher key;
    key.add(source_stamp()).add(stamp_of({asset.model, asset.animations})).add(asset.settings.as_text);
    return key.add(asset.id).hex();
}

std::shared_ptr<const OpenAsset> Site::open(const Source& asset) {
    const auto make = [&] {
        OpenAsset opened{open_source(asset)};
        opened.master = prepare(asset, opened.files);
        return opened;
    };
    // The stamp of a lone model leaves out the files that it names.
    return fs::is_directory(source_) ? opened_.get(key_of(asset), make) : std::make_shared<const OpenAsset>(make());
}

std::shared_ptr<const BuiltAsset> Site::draft(const Source& asset) {
    return drafts_.get(key_of(asset), [&] {
        Recipe recipe =
            choose_recipe(asset.settings,
                          {.target = Target::web, .textures = Textures::webp, .tiers = {256}, .effort = Effort::fast});
        recipe.rebake = Rebake::never;
        recipe.sprite.reset();
        recipe.tiers.front().max_bytes = 0;
        BuildContext context{Cache(CacheBackend())};
        return about_file(asset.model.string(), [&] { return run_stages(asset, open(asset)->files, recipe, context); });
    });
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
    if (trial == trials_.end() || trial->second.first != asset.id) return;
    asset.settings.cuts[trial->second.second.asked.name] = trial->second.second;
    asset.settings.as_text += key;
}

}  // namespace shipshape
