#include "render/lights.h"

#include <algorithm>

#include "base/error.h"
#include "base/field.h"

namespace shipshape {

std::vector<Light> find_lights(const Model& model) {
    constexpr const char* extension = "KHR_lights_punctual";
    constexpr std::size_t most_lights = 8;
    const Json shared = from_json_text(model.carried.extensions);
    if (!shared.contains(extension)) return {};
    const std::vector<bool> is_shown = shown_nodes(model);
    std::vector<Light> lights;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const Json own = from_json_text(model.nodes[node].carried.extensions);
        if (!is_shown[node] || !own.contains(extension)) continue;
        // A light that is described wrongly is carried as it is, and lights nothing.
        attempt("", [&] {
            const Field list = Field(shared, "")[extension]["lights"];
            const Field field = list.item(Field(own, "")[extension]["light"].index(list.size()));
            const Vec3 color = field["color"] ? Vec3(field["color"].numbers(3).data()) : Vec3::Ones();
            Light light{node, to_lanes(Vec3(color * field["intensity"].number_or(1))),
                        field["type"].text() == "directional", static_cast<float>(field["range"].number_or(0))};
            if (field["type"].text() == "spot") {
                light.outer_cosine =
                    static_cast<float>(std::cos(field["spot"]["outerConeAngle"].number_or(radians(45))));
                light.inner_cosine = static_cast<float>(std::cos(field["spot"]["innerConeAngle"].number_or(0)));
            }
            lights.push_back(light);
        });
    }
    std::ranges::stable_sort(lights, std::greater(), [](const Light& light) { return dot(light.intensity, splat(1)); });
    lights.resize(std::min(lights.size(), most_lights));
    return lights;
}

}  // namespace shipshape
