#include <algorithm>

#include "base/problem_json.h"
#include "base/text.h"
#include "commands/split.h"
#include "edit/fix.h"
#include "gltf/read.h"
#include "prepare/master.h"
#include "serve/routes.h"

namespace shipshape::routes {
namespace {

/// Of the parts that `--auto` finds, the one whose disc holds the point. A click on a blade is no hint of a hub.
std::optional<PlannedCut> found_at(const Vec3& point, const Model& model, const Settings& settings) {
    std::optional<PlannedCut> nearest;
    double least_share = 1.15;
    for (PlannedCut& cut : plan_split(model, settings.conventions, settings.cuts, true).cuts) {
        const Vec3 offset = (point - cut.limb.axis.origin) / cut.radius_m;
        if (settings.cuts.contains(cut.limb.name) || offset.norm() >= least_share ||
            std::abs(offset.dot(cut.limb.axis.direction)) > 0.6)
            continue;
        least_share = offset.norm();
        nearest = std::move(cut);
    }
    return nearest;
}

std::string unused_name(const Model& model) {
    std::string name = "rotor";
    for (int number = 2; std::ranges::find(model.nodes, name, &Node::name) != model.nodes.end(); ++number)
        name = "rotor_" + std::to_string(number);
    return name;
}

/// A page has no flags to offer as a remedy.
SplitPlan plan_clicked(const Model& model, const Conventions& conventions, const Cuts& cuts) {
    try {
        return plan_split(model, conventions, cuts, false);
    } catch (const Error& error) {
        fail(error.problem().message, "click nearer its hub; or give shipshape split its radius and direction");
    }
}

ApiResponse cut_source(Site& site, const Source& source, const Field& request) {
    const Path settings_path = site.editable_path(settings_name);
    if (!source.document.empty())
        fail("a package's model is not cut here", "split the artist's model, and import the result");
    const std::shared_ptr<const OpenAsset> opened = site.open(source);
    const Master& master = opened->master;
    Model model = read_model(opened->files.model).model;
    fix_model(model);
    // The page shows a source as its settings place it, and a cut is made before that.
    const Vec3 point = master.placement.inverse() * Vec3(request["at"].numbers(3).data());

    const std::optional<PlannedCut> found = found_at(point, model, source.settings);
    Cut wanted = found ? found->settled : Cut{{unused_name(master.model), {point.x(), point.y(), point.z()}}};
    if (const std::string name = request["name"].text_or(""); !name.empty()) wanted.asked.name = name;
    check_request(wanted.asked);
    Cuts cuts = source.settings.cuts;
    if (!cuts.try_emplace(wanted.asked.name, wanted).second)
        fail("a part is already called " + json_string(wanted.asked.name), "give this one another name");

    const SplitPlan plan = plan_clicked(model, source.settings.conventions, cuts);
    const SplitReport report = describe_cuts(plan);
    const auto part = std::ranges::find(report.parts, wanted.asked.name, &CutPart::name);
    const Cut& settled = plan.cuts.at(part - report.parts.begin()).settled;
    OrderedJson answer{
        {"part",
         {{"name", part->name}, {"triangles", part->triangles}, {"seams", part->seams}, {"pieces", part->pieces}}},
        {"warnings", to_json_list(report.warnings)},
        {"preview", "/source/manifest.json?cut=" + site.keep_trial(source.id, settled)}};
    if (const int folds = found ? found->folds : part->folds; folds > 0) answer["part"]["folds"] = folds;
    if (request["save"].flag_or(false)) {
        const auto add = [&](OrderedJson& entry) { entry["split"][settled.asked.name] = to_setting(settled); };
        site.settings().change(source.id, "", "cut " + settled.asked.name, add, [](ByteView) {});
        answer["savedIn"] = settings_path.string();
    }
    return json_response(answer);
}

}  // namespace

ApiResponse cut(Site& site, const ApiRequest& ask) {
    static_cast<void>(site.editable_path(settings_name));
    const Json json = parse_json(bytes_of(ask.body));
    const Field request(json, reload_remedy);
    const Source source = site.asset(request["id"].text());
    return about_file(source.model.string(), [&] { return cut_source(site, source, request); });
}

}  // namespace shipshape::routes
