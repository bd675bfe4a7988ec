#include "contract/hubs.h"

#include <algorithm>

#include "platform/threads.h"

namespace shipshape {
namespace {

/// A node is scaled before it is turned, and its ancestors' scales come after, so this is the frame in which it must
/// be round.
Surface surface_in_pivot_frame(const Model& model, int pivot, const std::vector<Part>& parts) {
    Surface surface;
    std::vector<std::pair<int, Affine>> pending{{pivot, to_matrix({.scale = model.nodes[pivot].rest.scale})}};
    while (!pending.empty()) {
        const auto [index, frame] = pending.back();
        pending.pop_back();
        const Node& node = model.nodes[index];
        for (const Affine& copy : node.skin < 0 ? copy_transforms(node) : std::vector<Affine>()) {
            append_mesh(surface, model.meshes[node.mesh], default_weights(model, index), {}, frame * copy);
        }
        for (const int child : node.children) {
            if (!std::ranges::binary_search(parts, child, {}, &Part::node))
                pending.emplace_back(child, frame * to_matrix(model.nodes[child].rest));
        }
    }
    return surface;
}

}  // namespace

std::optional<HubFit> fit_hub(const Model& model, const Part& part, const std::vector<Part>& parts) {
    if (part.joint.kind != JointKind::spin) return std::nullopt;
    const std::optional<Shaft> shaft = fit_shaft(surface_in_pivot_frame(model, part.node, parts), part.joint.axis);
    if (!shaft) return std::nullopt;
    HubFit fit{*shaft};
    if (shaft->direction.dot(part.joint.axis) < 0) fit.shaft.direction = -shaft->direction;
    const Node& node = model.nodes[part.node];
    fit.pivot_to_model = to_matrix({node.rest.translation, node.rest.rotation});
    for (int above = node.parent; above >= 0; above = model.nodes[above].parent) {
        fit.pivot_to_model = to_matrix(model.nodes[above].rest) * fit.pivot_to_model;
    }
    fit.off_share = shaft->hub.cross(shaft->direction).norm() / shaft->radius_m;
    fit.along_share = std::abs(shaft->hub.dot(shaft->direction)) / shaft->radius_m;
    fit.tilt_deg = angle_deg(fit.shaft.direction, part.joint.axis);
    return fit;
}

std::vector<std::optional<HubFit>> fit_hubs(const Model& model, const std::vector<Part>& parts) {
    std::vector<std::optional<HubFit>> fits(parts.size());
    parallel_for(parts.size(), [&](std::size_t i) { fits[i] = fit_hub(model, parts[i], parts); });
    return fits;
}

Joint with_fitted_axis(const Model& model, int node, Joint joint) {
    if (const std::optional<HubFit> fit = fit_hub(model, {node, joint}, {})) joint.axis = fit->shaft.direction;
    return joint;
}

Shaft in_model(const HubFit& fit) {
    Shaft shaft = fit.shaft;
    shaft.hub = fit.pivot_to_model * fit.shaft.hub;
    shaft.direction = (fit.pivot_to_model.linear() * fit.shaft.direction).normalized();
    shaft.radius_m *= (fit.pivot_to_model.linear() * fit.shaft.direction.unitOrthogonal()).norm();
    return shaft;
}

}  // namespace shipshape
