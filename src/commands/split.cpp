#include "commands/split.h"

#include <algorithm>

#include "base/problem_json.h"
#include "base/text.h"
#include "commands/saved_settings.h"
#include "edit/check_images.h"
#include "edit/fix.h"
#include "edit/output.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "image/png.h"
#include "import/open_model.h"
#include "platform/threads.h"
#include "render/diagram.h"
#include "render/parts_picture.h"
#include "segment/clearance.h"
#include "segment/seams.h"

namespace shipshape {
namespace {

Cuts wanted_cuts(const Source& source, const SplitOptions& options) {
    Cuts cuts;
    for (const SplitPart& part : options.parts) {
        check_request(part);
        if (!cuts.try_emplace(part.name, Cut{part}).second)
            fail("two parts are called " + part.name, "give each a name of its own");
    }
    cuts.insert(source.settings.cuts.begin(), source.settings.cuts.end());
    if (cuts.empty() && !options.automatic)
        fail("no part is named, and none is saved for it", "add --auto, --part NAME@X,Y,Z or --hinge");
    return cuts;
}

CutPart describe(const MeshAdjacency& adjacency, const PlannedCut& cut) {
    const PartFaces& limb = cut.limb;
    CutPart part{.name = limb.name,
                 .swings = limb.joint.kind != JointKind::spin,
                 .radius_m = tidy(cut.radius_m),
                 .folds = cut.folds,
                 .triangles = limb.faces.size(),
                 .pieces = islands(adjacency, limb.faces).size()};
    std::ranges::transform(limb.axis.origin, part.hub.begin(), tidy);
    std::ranges::transform(limb.axis.direction, part.axis.begin(), tidy);
    for (const Seam& seam : find_seams(adjacency, limb.faces)) {
        ++part.seams;
        part.cap_triangles += cap_triangles(adjacency, seam).size();
    }
    return part;
}

/// A swing goes most of the wider way. No even number of blades hides a spin of this angle.
double shown_turn_deg(const PlannedCut& cut, const CutPart& part) {
    if (!part.free_swing_deg) return 32;
    const auto [low, high] = cut.limb.joint.range.value_or(*part.free_swing_deg);
    return std::clamp(high > -low ? std::max(high, 15.0) : std::min(low, -15.0), -50.0, 50.0);
}

Bytes preview(const Model& model, const Conventions& conventions, const SplitPlan& plan, SplitReport& report) {
    const std::vector<Part> parts = find_parts(model, conventions);
    std::vector<PicturedPart> pictured;
    for (std::size_t i = 0; i < plan.cuts.size(); ++i) {
        const auto part =
            std::ranges::find(parts, report.parts[i].name, [&](const Part& p) { return model.nodes[p.node].name; });
        report.parts[i].color = diagram_color_name(pictured.size());
        pictured.push_back({*part, shown_turn_deg(plan.cuts[i], report.parts[i])});
    }
    return encode_png(draw_parts(model, pictured));
}

SplitReport split_file(const SplitOptions& options) {
    check_outputs("split", options);
    const Source source =
        find_source(options.source, options.library.empty() ? settings_folder(options.source) : options.library);
    const Conventions& conventions = source.settings.conventions;
    const Cuts cuts = wanted_cuts(source, options);
    LoadedModel loaded =
        read_model(open_model(source.model, source.root, source.settings.merge, source.settings.rig.hints));
    Model& model = loaded.model;
    check_images(model);
    Problems warnings = std::move(loaded.warnings);
    add_problems(warnings, fix_model(model), "");

    const SplitPlan plan = plan_split(model, conventions, cuts, options.automatic);
    if (plan.cuts.empty()) {
        fail(
            "no pitched propeller, rotor of three or more blades, or wheel on the ground was found that is not a part "
            "already",
            "point at its hub with --part NAME@X,Y,Z");
    }
    SplitReport report = describe_cuts(plan);
    add_problems(warnings, std::exchange(report.warnings, {}), "");
    std::vector<Cut> settled;
    settled.reserve(plan.cuts.size());
    for (const PlannedCut& cut : plan.cuts) settled.push_back(cut.settled);
    add_problems(report.warnings, std::move(warnings), options.source.string());
    apply_split(model, conventions, plan);

    // All is made before any of it is written.
    if (options.save) report.saved_in = (source.root / settings_name).lexically_normal();
    const std::string settings = options.save ? with_saved_cuts(report.saved_in, source.id, settled) : "";
    const Bytes picture = options.preview.empty() ? Bytes() : preview(model, conventions, plan, report);
    if (!options.output.empty()) write_file(options.output, write_glb(model));
    if (!options.preview.empty()) write_file(options.preview, picture);
    if (options.save) write_file(behind_links(report.saved_in), bytes_of(settings));
    return report;
}

}  // namespace

SplitReport describe_cuts(const SplitPlan& plan) {
    SplitReport report{.warnings = plan.warnings};
    std::vector<Clearance> clearances(plan.cuts.size());
    parallel_for(plan.cuts.size(), [&](std::size_t i) { clearances[i] = find_clearance(plan.cuttable, plan.cuts[i]); });
    for (std::size_t i = 0; i < plan.cuts.size(); ++i) {
        report.parts.emplace_back(describe(plan.cuttable.adjacency, plan.cuts[i])).free_swing_deg =
            clearances[i].free_swing_deg;
        if (const std::optional<Problem>& warning = clearances[i].warning) report.warnings.push_back(*warning);
    }
    return report;
}

SplitReport split(const SplitOptions& options) {
    SplitReport report;
    or_throw([&] {
        with_threads(options.threads,
                     [&] { about_file(options.source.string(), [&] { report = split_file(options); }); });
    });
    return report;
}

std::string to_json(const SplitReport& report) {
    OrderedJson parts = OrderedJson::array();
    for (const CutPart& part : report.parts) {
        OrderedJson& entry = parts.emplace_back(OrderedJson{{"name", part.name},
                                                            {"kind", part.swings ? "hinge" : "spin"},
                                                            {"hub", part.hub},
                                                            {"axis", part.axis},
                                                            {"radius", part.radius_m},
                                                            {"triangles", part.triangles},
                                                            {"capTriangles", part.cap_triangles},
                                                            {"seams", part.seams},
                                                            {"pieces", part.pieces}});
        if (part.folds > 0) entry["folds"] = part.folds;
        if (part.free_swing_deg) entry["freeSwing"] = *part.free_swing_deg;
        if (!part.color.empty()) entry["color"] = part.color;
    }
    OrderedJson all{{"ok", true}, {"parts", std::move(parts)}, {"warnings", to_json_list(report.warnings)}};
    if (!report.saved_in.empty()) all["savedIn"] = report.saved_in.string();
    return to_pretty_text(all);
}

}  // namespace shipshape
