#include "pipeline/describe_stage.h"

#include "base/text.h"
#include "contract/anchors.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

void warn_of_losses(const Master& master, const Recipe& recipe, Problems& warnings) {
    const Model& model = master.model;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const auto has_many = [](const Primitive& primitive) { return influence_sets(primitive).size() > 1; };
        if (std::ranges::none_of(model.meshes[mesh].primitives, has_many)) continue;
        warnings.push_back(
            {"", "many-influences",
             mesh_label(model, mesh) +
                 " has vertices with more than four influences; all are kept, but three.js uses only the greatest four",
             "limit weights to four a vertex when you export"});
    }
    const auto has_custom = [](const Node& node) {
        return std::ranges::any_of(node.instances,
                                   [](const Attribute& attribute) { return attribute.name.starts_with("_"); });
    };
    if (recipe.target != Target::web && std::ranges::any_of(model.nodes, has_custom)) {
        warnings.push_back({"", "instance-data-dropped",
                            "GPU instances become nodes for this target, and their custom attributes are left out",
                            "build it with --target web"});
    }
}

/// A list from a flag or a glob applies to many assets, so each need have only some of it.
void warn_of_unmatched(const Model& model, const KeepList& keep, Problems& warnings) {
    if (keep.empty() || unmatched(model, keep).size() < keep.size()) return;
    warnings.push_back({"", "unused-setting", "no node is called " + some_of(keep) + ", which flattening was to keep",
                        "correct the name, or list it only for the assets that have it"});
}

}  // namespace

AssetRecord describe_source(const Source& source, const SourceFiles& files, const Master& master,
                            const Recipe& recipe) {
    AssetRecord record{.listing = {.source_path = source.relative,
                                   .source_hash = files.hash,
                                   .is_flattened = recipe.keep.has_value(),
                                   .keep = recipe.keep.value_or(KeepList()),
                                   .rules = current_rule_revision()},
                       .report = {source.id, {files.bytes, drawn_triangles(master.model), master.gpu_bytes}},
                       .warnings = master.warnings};
    for (Problem& fault : judge_source(master, source.relative).failures)
        record.warnings.push_back({"", fault.rule, fault.message, fault.remedy});
    warn_of_losses(master, recipe, record.warnings);
    warn_of_unmatched(master.model, record.listing.keep, record.warnings);
    return record;
}

}  // namespace shipshape
