#include "prepare/packages.h"

#include <algorithm>

#include "base/hash.h"
#include "gltf/write.h"
#include "package/atomic_change.h"
#include "package/document.h"

namespace shipshape {
namespace {

Path identity_of(const Path& document) {
    return lasting_path(document.parent_path()) / document.filename();
}

/// Under `root` it has the id that a build of that folder gives it, and elsewhere its folder's name.
Source placed_source(const Path& document, const Path& root) {
    const Path folder = document.parent_path();
    const Path below = folder.lexically_relative(lasting_path(root));
    const bool is_below = !below.empty() && below != "." &&
                          std::ranges::none_of(below, [](const Path& name) { return name.string().starts_with('.'); });
    return package_source(document, root, (is_below ? below : folder.filename()) / document.filename());
}

}  // namespace

Source package_source(const Path& document, const Path& root, const Path& relative) {
    if (document.filename() == scene_name) {
        return {.id = Path(relative).replace_extension().generic_string(),
                .model = document,
                .root = root,
                .relative = relative.generic_string(),
                .document = document};
    }
    return {.id = relative.parent_path().generic_string(),
            .model = document.parent_path() / package_model_name,
            .root = root,
            .relative = (relative.parent_path() / package_model_name).generic_string(),
            .document = document};
}

// What cannot be read is left for its own asset to report.
void add_placed_packages(std::vector<Source>& sources, const Path& root) {
    std::map<Path, std::string> ids;
    for (const Source& source : sources) {
        if (!source.document.empty()) ids.try_emplace(identity_of(source.document), source.id);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        Package package;
        if (sources[i].document.empty() || attempt("", [&] { package = read_package(sources[i].document); })) continue;
        const Path folder = lasting_path(sources[i].document.parent_path());
        if (!package.animations.empty()) sources[i].animations = (folder / package.animations).lexically_normal();
        for (const Placed& placed : package.placements) {
            Path document;
            if (attempt("", [&] { document = identity_of(document_at(folder / placed.package)); }) ||
                !is_our_document(document))
                continue;
            if (!ids.contains(document)) {
                Source added = placed_source(document, root);
                const auto namesake = std::ranges::find(sources, added.id, &Source::id);
                if (namesake != sources.end()) {
                    sources[i].conflict = {sources[i].document.string(), "id-clash",
                                           placed.package.string() + " and " + namesake->model.string() +
                                               " would both be the asset " + added.id,
                                           "rename one of them, or build a folder that holds both"};
                    continue;
                }
                ids[document] = added.id;
                sources.push_back(std::move(added));
            }
            sources[i].placed_ids[placed.package] = ids[document];
        }
    }
    std::ranges::sort(sources, {}, &Source::id);
}

SourceFiles open_package(const Source& source) {
    SourceFiles files;
    Package package;
    if (source.document.filename() == scene_name) {
        package = read_package(source.document);
        files.model = open_gltf(Blob(write_glb({.scenes = {{}}, .scene = 0})));
    } else {
        const FolderLock lock(lasting_path(source.document.parent_path()));
        package = read_package(source.document);
        files.model = about_file(source.model.string(), [&] { return open_gltf(read_file(source.model)); });
    }
    check_placements(source.document, package);
    Hasher hasher;
    hasher.add(files.model.hash).add(package.as_text);
    for (Placed& placed : package.placements) {
        if (!source.placed_ids.contains(placed.package))
            fail("it was changed while it was being read", "run this again");
        hasher.add(placed.asset = source.placed_ids.at(placed.package));
    }
    files.hash = hasher.hex();
    files.package = std::make_shared<const Package>(std::move(package));
    return files;
}

}  // namespace shipshape
