#pragma once

#include <optional>
#include <vector>

#include "contract/parts.h"
#include "geometry/shaft.h"

namespace shipshape {

/// How well a spinning part's pivot agrees with its own triangles.
struct HubFit {
    Shaft shaft;  ///< In the pivot's frame: the parent's, moved and turned by the node, but not scaled by it.
    Affine pivot_to_model = Affine::Identity();
    double off_share = 0;    ///< From the origin to the shaft's line, as a share of the radius.
    double along_share = 0;  ///< From there to the hub. Geometry does not fix this, so it is never checked.
    double tilt_deg = 0;
};

/// Empty for a part that does not spin, or has no clear axis. Parts that it carries are left out of the fit.
std::optional<HubFit> fit_hub(const Model& model, const Part& part, const std::vector<Part>& parts);

/// For each of `parts`.
std::vector<std::optional<HubFit>> fit_hubs(const Model& model, const std::vector<Part>& parts);

/// `joint`, with its axis along the shaft of what the node carries if it spins and that has one.
Joint with_fitted_axis(const Model& model, int node, Joint joint);

/// The shaft in model space.
Shaft in_model(const HubFit& fit);

}  // namespace shipshape
