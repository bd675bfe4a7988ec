#include "shipshape/rig.h"

#include "base/problem_json.h"
#include "commands/saved_settings.h"
#include "contract/mixamo.h"
#include "edit/check_images.h"
#include "edit/fix.h"
#include "edit/output.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "image/png.h"
#include "import/open_model.h"
#include "platform/threads.h"
#include "rig/rig_picture.h"
#include "rig/rig_statue.h"

namespace shipshape {
namespace {

RigHints hints_of(const Source& source, const RigOptions& options) {
    RigHints hints = source.settings.rig.hints;
    add_marks(options.marks, hints);
    hints.up = options.up.value_or(hints.up);
    if (options.faces) hints.faces = options.faces;
    return hints;
}

OrderedJson rig_settings(const RigOptions& options) {
    OrderedJson settings{{"rig", OrderedJson::object()}};
    for (const auto& [name, place] : options.marks)
        settings["rig"]["marks"][mixamo::name(*mixamo::joint_named(name))] = place;
    if (options.up) settings["up"] = up_names.at(static_cast<std::size_t>(*options.up));
    if (options.faces) settings["faces"] = facing_names.at(static_cast<std::size_t>(*options.faces));
    return settings;
}

RigReport rig_file(const RigOptions& options) {
    check_outputs("rig", options);
    const Source source =
        find_source(options.source, options.library.empty() ? settings_folder(options.source) : options.library);
    const RigHints hints = hints_of(source, options);
    LoadedModel loaded = read_model(open_model(source.model, source.root));
    Model& model = loaded.model;
    if (!is_statue(model)) {
        throw Error({"", "has-skeleton", "it has a skeleton already",
                     "build it as it is, or give it clips with shipshape merge"});
    }
    check_images(model);
    Problems warnings = std::move(loaded.warnings);
    add_problems(warnings, fix_model(model), "");
    const RiggedFigure figure = rig_statue(model, hints, options.clips, warnings);
    RigReport report{describe_joints(figure)};
    for (const Clip& clip : model.clips) report.clips.push_back(clip.name);
    add_problems(report.warnings, std::move(warnings), options.source.string());

    // All is made before any of it is written.
    if (options.save) report.saved_in = (source.root / settings_name).lexically_normal();
    const std::string settings =
        options.save ? with_settings(report.saved_in, {{source.id, rig_settings(options)}}, 2) : "";
    const Bytes picture = options.preview.empty() ? Bytes() : encode_png(draw_rig(figure));
    if (!options.output.empty()) write_file(options.output, write_glb(model));
    if (!options.preview.empty()) write_file(options.preview, picture);
    if (options.save) write_file(behind_links(report.saved_in), bytes_of(settings));
    return report;
}

}  // namespace

RigReport rig(const RigOptions& options) {
    RigReport report;
    or_throw([&] {
        with_threads(options.threads,
                     [&] { about_file(options.source.string(), [&] { report = rig_file(options); }); });
    });
    return report;
}

std::string to_json(const RigReport& report) {
    OrderedJson joints = OrderedJson::array();
    for (const RiggedJoint& joint : report.joints)
        joints.push_back({{"name", joint.name}, {"position", joint.position}, {"confidence", joint.confidence}});
    OrderedJson all{{"ok", true},
                    {"joints", std::move(joints)},
                    {"clips", report.clips},
                    {"warnings", to_json_list(report.warnings)}};
    if (!report.saved_in.empty()) all["savedIn"] = report.saved_in.string();
    return to_pretty_text(all);
}

}  // namespace shipshape
