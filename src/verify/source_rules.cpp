#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "contract/names.h"
#include "contract/own_extras.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

/// `rotor_top.001` under `rotor_top`, on the same axle, is the rotor's mesh and not a second rotor.
bool would_turn_twice(const Model& model, const Part& parent, const Part& child, const CheckLimits& limits) {
    const std::string& name = model.nodes[child.node].name;
    if (name.empty() || first_word(name) != first_word(model.nodes[parent.node].name)) return false;
    if (child.joint.kind != parent.joint.kind || !own_extra(model.nodes[child.node].carried, "joint").is_null())
        return false;
    const double off_axle_m = (child.origin_in_model - parent.origin_in_model).cross(parent.axis_in_model).norm();
    const bool shares_axle =
        off_axle_m <= limits.part_share * parent.reach_m &&
        parent.axis_in_model.cross(child.axis_in_model).norm() <= std::sin(radians(limits.angle_deg));
    const bool is_named_after = child.joint.kind == JointKind::spin && name.starts_with(model.nodes[parent.node].name);
    return shares_axle || is_named_after;
}

}  // namespace

void check_source(const Master& master, Findings& findings) {
    for (const Problem& fault : master.rig_faults) findings.fail("bones-differ", fault.message, fault.remedy);
    const Model& model = master.model;
    const std::vector<Part>& parts = master.unit.parts;
    for (const Part& part : parts) {
        const std::string& name = model.nodes[part.node].name;
        const auto parent = std::ranges::lower_bound(parts, model.nodes[part.node].parent, {}, &Part::node);
        if (parent == parts.end() || parent->node != model.nodes[part.node].parent) continue;
        if (master.conventions.part_by_node.contains(name) ||
            !would_turn_twice(model, *parent, part, master.conventions.limits))
            continue;
        findings.fail("turns-twice",
                      fmt::format("{} is named like the part {} that holds it, and would turn twice", name,
                                  node_label(model, parent->node)),
                      fmt::format(R"(rename it geo_{}, or add to shipshape.json: "parts": {{ {}: false }})", name,
                                  json_string(name)));
    }
}

}  // namespace shipshape
