#include <fmt/format.h>

#include "base/shell.h"
#include "base/text.h"
#include "verify/rules.h"

namespace shipshape {

void check_hubs(const Master& master, const std::vector<std::optional<HubFit>>& fits, const std::string& path,
                Findings& findings) {
    const CheckLimits& limits = master.conventions.limits;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        const Part& part = master.unit.parts[i];
        if (part.joint.kind != JointKind::spin || part.reach_m == 0) continue;
        const std::string name = node_label(master.model, part.node);
        const std::string exclude =
            fmt::format(R"(if it does not spin, add to shipshape.json: "parts": {{ {}: false }})", json_string(name));
        if (!fits[i]) {
            findings.warn("no-clear-axis",
                          name + " has no clear axis, so its pivot could not be checked against its shape", exclude);
            continue;
        }
        const HubFit& fit = *fits[i];
        const std::string refit =
            fmt::format("shipshape pivot {} --fit -o fitted.glb; or, {}", shell_word(path), exclude);
        if (fit.off_share > limits.part_share) {
            findings.fail("off-hub",
                          fmt::format("{} turns {} of its radius from its hub (limit {})", name, percent(fit.off_share),
                                      percent(limits.part_share)),
                          refit);
        }
        if (fit.tilt_deg > limits.angle_deg) {
            findings.fail("off-axis",
                          fmt::format("{} turns about an axis {:.3g}° from its shaft (limit {}°)", name, fit.tilt_deg,
                                      limits.angle_deg),
                          refit);
        } else if (fit.shaft.was_chosen) {
            findings.warn("axis-chosen", name + " repeats about several axes, and its own was taken as the shaft",
                          "look at it turning once; its shape alone cannot show which is meant");
        }
    }
}

}  // namespace shipshape
