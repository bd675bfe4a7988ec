#include "shipshape/sprites.h"

#include <fmt/format.h>

#include "base/field.h"
#include "base/problem_json.h"
#include "base/text.h"
#include "package/document.h"
#include "platform/threads.h"
#include "prepare/master.h"
#include "sprite/aseprite.h"
#include "sprite/bake.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// Flags win over settings, and are held to the same limits.
SpriteLook choose_look(SpriteLook look, const SpritesOptions& options) {
    Json flags = Json::object();
    if (options.size) flags["size"] = *options.size;
    if (options.fps) flags["fps"] = *options.fps;
    if (options.frames) flags["frames"] = *options.frames;
    if (options.elevation_deg) flags["elevation"] = *options.elevation_deg;
    apply_sprite_look(Field(flags, "see shipshape sprites --help"), look);
    look.format = options.format.value_or(look.format);
    return look;
}

/// Baked data can be made again; anything else there may have been edited.
void refuse_to_replace(const Path& path, const Blob& bytes) {
    if (!fs::exists(path) || file_holds(path, bytes.view())) return;
    Json existing;
    if (!attempt("", [&] { existing = parse_json(read_file(path).view()); }) && existing.contains("baked")) return;
    throw Error({path.string(), "would-overwrite", "a drawn sprite is there, and may have been edited",
                 "name another folder, or add --overwrite"});
}

void write_set(SpriteSet set, const std::string& id, const SpritesOptions& options, SpritesReport& report) {
    std::map<std::string, Blob> files;
    const ManifestSprite listing = name_files(set, id, Naming::plain, files);
    if (!options.overwrite) refuse_to_replace(options.output / listing.path, files[listing.path]);
    SpriteReport written{
        .id = id, .frames = set.sprite.frames.size(), .cells = set.sprite.cells.size(), .bytes = listing.bytes};
    for (const auto& [name, views] : set.sprite.animations) written.animations.push_back(name);
    const std::vector<std::string> paths = files_of(listing);
    for (const std::string& path : paths) written.files.push_back(options.output / path);
    // The data goes last, so that it never names a sheet that is not there.
    for (std::size_t i = paths.size(); i-- > 0;) write_file(written.files[i], files[paths[i]].view());
    report.sprites.push_back(std::move(written));
    report.warnings = std::move(set.warnings);
}

SpritesReport import_one(const SpritesOptions& options) {
    if (options.size || options.fps || options.frames || options.elevation_deg || options.format)
        fail("an import keeps the artist's pixels and times", "leave out the flags that say how to bake");
    SpritesReport report;
    write_set(import_aseprite(options.source, default_conventions()), options.source.stem().string(), options, report);
    for (Problem& warning : report.warnings) warning.file = options.source.string();
    return report;
}

SpritesReport bake_all(const SpritesOptions& options) {
    choose_look({}, options);
    const Library library = find_models(options.source);
    std::vector<SpritesReport> reports(library.sources.size());
    for_each_asset(reports.size(), [&](std::size_t i) {
        const Source& source = library.sources[i];
        const std::optional<Problem> error = attempt(source.model.string(), [&] {
            const Master master = prepare(source, open_source(source));
            std::optional<SpriteSet> set = bake_sprite(master.model, master.unit, master.conventions,
                                                       choose_look(source.settings.sprite_look, options));
            if (set) {
                write_set(std::move(*set), source.id, options, reports[i]);
            } else if (reports.size() == 1) {
                fail("it has no triangle to draw", "name a model with a mesh in its default scene");
            } else {
                reports[i].warnings.push_back({"", "no-sprite", "it has no triangle to draw, and is passed over",
                                               "give it a mesh in its default scene"});
            }
        });
        if (error) reports[i].errors.push_back(*error);
    });
    SpritesReport all{.warnings = library.warnings};
    for (std::size_t i = 0; i < reports.size(); ++i) {
        all.sprites.insert(all.sprites.end(), reports[i].sprites.begin(), reports[i].sprites.end());
        add_problems(all.errors, reports[i].errors, "");
        add_problems(all.warnings, reports[i].warnings, library.sources[i].model.string());
    }
    return all;
}

}  // namespace

SpritesReport sprites(const SpritesOptions& options) {
    SpritesReport report;
    or_throw([&] {
        if (options.output.empty()) fail("no output folder was given", "name one with -o");
        const std::string extension = lower_case(options.source.extension().string());
        if (extension == ".aseprite" || extension == ".ase") {
            throw Error({options.source.string(), "bad-usage", "this is Aseprite's own document, not its export",
                         "in Aseprite, use File > Export Sprite Sheet with JSON Data, and name the .json"});
        }
        if (extension == ".json" && !is_our_document(options.source)) {
            report = about_file(options.source.string(), [&] { return import_one(options); });
        } else {
            with_threads(options.threads, [&] { report = bake_all(options); });
        }
    });
    return report;
}

std::string to_json(const SpritesReport& report) {
    OrderedJson::object_t sprites;
    for (const SpriteReport& sprite : report.sprites) {
        OrderedJson files = OrderedJson::array();
        for (const Path& file : sprite.files) files.push_back(file.string());
        sprites.emplace_back(sprite.id, OrderedJson{{"files", std::move(files)},
                                                    {"animations", sprite.animations},
                                                    {"frames", sprite.frames},
                                                    {"cells", sprite.cells},
                                                    {"bytes", sprite.bytes}});
    }
    return to_pretty_text({{"ok", report.errors.empty()},
                           {"sprites", std::move(sprites)},
                           {"errors", to_json_list(report.errors)},
                           {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
