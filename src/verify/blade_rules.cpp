#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "model/descent.h"
#include "segment/leftovers.h"
#include "verify/rules.h"

namespace shipshape {

void check_blades(const Master& master, const std::vector<std::optional<HubFit>>& fits, Findings& findings) {
    const Model& model = master.model;
    const std::vector<Part>& parts = master.unit.parts;
    std::vector<bool> spins(model.nodes.size());
    for (const Part& part : parts) spins[part.node] = part.joint.kind == JointKind::spin;
    if (std::ranges::find(spins, true) == spins.end()) return;
    const WorldPose rest = rest_world_pose(model);
    const std::vector<bool> is_shown = shown_nodes(model);
    Surface hull;
    spins = with_descendants(model, spins);
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (is_shown[node] && !spins[node]) append_node(hull, model, rest, node);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Part& part = parts[i];
        if (part.joint.kind != JointKind::spin || !is_shown[part.node]) continue;
        const std::optional<HubFit>& fit = fits[i];
        const std::optional<Leftovers> remains =
            find_leftovers(carried_surface(model, rest, part.node), hull, {part.origin_in_model, part.axis_in_model},
                           fit ? fit->shaft.folds : 0);
        if (!remains) continue;
        const Vec3& at = remains->place;
        findings.fail("blade-left",
                      fmt::format("{} has left blade faces on the hull, {} of its area, as at ({:.3g}, {:.3g}, {:.3g})",
                                  node_label(model, part.node), percent(remains->share), at.x(), at.y(), at.z()),
                      "move those faces into the part, or cut it from the fused model with shipshape split");
    }
}

}  // namespace shipshape
