#include "shipshape/pivot.h"

#include <algorithm>

#include "base/file_kind.h"
#include "base/problem_json.h"
#include "base/shell.h"
#include "base/text.h"
#include "contract/joint_json.h"
#include "contract/own_extras.h"
#include "edit/attach_clips.h"
#include "edit/empty_pivots.h"
#include "edit/fix.h"
#include "edit/move_pivot.h"
#include "edit/output.h"
#include "gltf/patch.h"
#include "gltf/write.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// Makes the nodes of this name spin, about the axis of their own that is nearest to their shaft.
void declare_spin(Model& model, const std::string& name, const Conventions& conventions) {
    if (std::ranges::find(model.nodes, name, &Node::name) == model.nodes.end()) {
        fail("no node is called " + json_string(name), "shipshape inspect lists the likely parts");
    }
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        Node& node = model.nodes[index];
        if (node.name != name) continue;
        if (!own_extra(node.carried, "joint").is_null()) continue;
        Joint joint = joint_by_any_word(name, conventions).value_or(Joint());
        joint.kind = JointKind::spin;
        if (!set_own_extra(node.carried, "joint", from_json_text(joint_text(with_fitted_axis(model, index, joint))))) {
            fail("the extras of " + name + " are not an object, so they cannot hold a joint",
                 "name the part in shipshape.json instead");
        }
    }
}

PivotChange move_to_fit(Model& model, const Part& part, const std::vector<Part>& parts) {
    const Affine before = rest_world_pose(model).world[part.node];
    // The fit starts from the declared axis, so it is repeated until it asks for nothing more.
    for (int round = 0; round < 4; ++round) {
        const std::optional<HubFit> fit = fit_hub(model, part, parts);
        if (!fit || !move_pivot_to_fit(model, part, *fit)) break;
    }
    const Affine after = rest_world_pose(model).world[part.node];
    const Vec3 axis_before = before.linear() * part.joint.axis;
    const double turned_deg = angle_deg(axis_before, after.linear() * part.joint.axis);
    return {.moved_m = (after.translation() - before.translation()).norm(),
            .turned_deg = turned_deg < 1e-9 ? 0 : turned_deg};
}

void refuse_bad_paths(const PivotOptions& options) {
    if (fs::is_directory(options.source)) fail("pivot takes one model, and this is a folder", "name one model file");
    check_output(options.source, options.output, ".glb", options.overwrite);
}

PivotReport restructure(const PivotOptions& options) {
    refuse_bad_paths(options);
    const Source source = find_models(options.source).sources.front();
    const Conventions& conventions = source.settings.conventions;
    const SourceFiles files = open_source(source);
    LoadedModel loaded = read_model(files.model);
    const Blob original = read_file(options.source);
    // A self-contained GLB has only its nodes rewritten; anything else is written afresh.
    const bool is_patched =
        file_kind(original.view()) == FileKind::glb && files.model.resources.empty() && !files.model.is_converted;
    PivotReport report;
    if (!is_patched) {
        report.warnings = loaded.warnings;
        add_problems(report.warnings, fix_model(loaded.model), "");
    }

    Model model = loaded.model;
    for (const std::string& name : options.spins) declare_spin(model, name, conventions);
    // Clips in a file beside it also keep a name from making a part.
    if (files.animations) attach_clips(model, read_model(*files.animations).model);
    const std::vector<Part> parts = find_parts(model, conventions);
    std::map<int, int> new_holders;
    for (const int node : make_empty_pivots(model, parts)) new_holders[node] = model.nodes[node].children.back();
    for (const Part& part : parts) {
        PivotChange& change = report.parts.emplace_back(options.fit ? move_to_fit(model, part, parts) : PivotChange());
        change.part = node_label(model, part.node);
        change.made_bare = new_holders.contains(part.node);
    }
    model.clips.resize(loaded.model.clips.size());
    write_file(options.output, is_patched ? patch_nodes(original, loaded.model, model, new_holders) : write_glb(model));

    const Master result = prepare(std::move(model), conventions);
    FileVerdict verdict = judge_source(result, options.output.string());
    add_problems(report.warnings, std::move(verdict.failures), "");
    add_problems(report.warnings, std::move(verdict.warnings), "");
    for (const LikelyPart& likely : find_likely_parts(result.model, conventions, result.unit.parts)) {
        const std::string& name = result.model.nodes[likely.node].name;
        if (likely.joint.kind != JointKind::spin) continue;
        report.warnings.push_back({"", "likely-part",
                                   name + " looks like a spinning part, but its first word does not make it one",
                                   "add --spin " + shell_word(name)});
    }
    for (Problem& warning : report.warnings) {
        if (warning.file.empty()) warning.file = options.source.string();
    }
    return report;
}

}  // namespace

PivotReport pivot(const PivotOptions& options) {
    PivotReport report;
    or_throw([&] { about_file(options.source.string(), [&] { report = restructure(options); }); });
    return report;
}

std::string to_json(const PivotReport& report) {
    OrderedJson parts = OrderedJson::array();
    for (const PivotChange& change : report.parts) {
        parts.push_back({{"name", change.part},
                         {"madeBare", change.made_bare},
                         {"moved", change.moved_m},
                         {"turned", change.turned_deg}});
    }
    return to_pretty_text({{"ok", true}, {"parts", std::move(parts)}, {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
