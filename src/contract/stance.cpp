#include "contract/stance.h"

#include <fmt/format.h>

#include "contract/humanoid.h"
#include "model/pose.h"

namespace shipshape {
namespace {

constexpr double least_size_m = 0.05;
constexpr double least_figure_m = 0.2;

/// Empty when nothing speaks against +Y.
std::string other_up_axis(const Model& model, const std::optional<Humanoid>& humanoid, const Box& bounds) {
    const Vec3 size = bounds.sizes();
    if (!humanoid) {
        // It stands on Z = 0 as it would on the ground, and is half under the real one.
        const bool stands_on_z = std::abs(bounds.min().z()) < 0.01 * size.z() && size.z() > 0.3 * size.maxCoeff();
        return stands_on_z && std::abs(bounds.center().y()) < 0.2 * size.y() &&
                       std::abs(bounds.center().x()) < 0.2 * size.x()
                   ? "+Z"
                   : "";
    }
    const WorldPose rest = rest_world_pose(model);
    const auto middle = [&](const std::string& key) {
        return Vec3(rest.world[humanoid->bone(key + ".l")].translation() +
                    rest.world[humanoid->bone(key + ".r")].translation());
    };
    // A beast's trunk is level too, but its legs are not in line with it.
    const Vec3 trunk = (middle("upperarm") - middle("thigh")).normalized();
    const Vec3 legs = (middle("thigh") - middle("shin")).normalized();
    int axis = 0;
    if (trunk.cwiseAbs().maxCoeff(&axis) < 0.8 || trunk.dot(legs) < 0.8 || trunk.y() > 0.8) return "";
    return {trunk[axis] > 0 ? '+' : '-', "XYZ"[axis]};
}

}  // namespace

Problems judge_stance(const Model& model, const Box& bounds) {
    if (bounds.isEmpty() || diagonal(bounds) == 0) return {};
    Problems warnings;
    const std::optional<Humanoid> humanoid = find_humanoid(model);
    if (const double size_m = bounds.sizes().maxCoeff(); size_m < (humanoid ? least_figure_m : least_size_m)) {
        warnings.push_back({"", "tiny",
                            fmt::format("it is only {:.2g} cm across, which suggests a wrong unit", 100 * size_m),
                            R"(give it its size in shipshape.json, as in "height": 1.8)"});
    }
    if (const std::string up = other_up_axis(model, humanoid, bounds); !up.empty()) {
        warnings.push_back(
            {"", "lies-down", "it seems to lie on its side, with " + up + " as its up",
             fmt::format(R"(add to shipshape.json: "up": "{}"; or "up": "+Y" if it is right as it is)", up)});
    }
    return warnings;
}

}  // namespace shipshape
