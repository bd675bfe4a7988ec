#pragma once

#include "base/lanes.h"
#include "model/pose.h"

namespace shipshape {

/// A light of KHR_lights_punctual.
struct Light {
    int node = -1;
    Float4 intensity{};  ///< Linear, in candela or lux.
    bool is_directional = false;
    float range_m = 0;  ///< 0 for no end.
    float outer_cosine = -2;
    float inner_cosine = -1;
    Float4 place{};  ///< These two are set when it is posed.
    Float4 direction{};
};

/// Those of the default scene; of many, only the brightest.
std::vector<Light> find_lights(const Model& model);

}  // namespace shipshape
