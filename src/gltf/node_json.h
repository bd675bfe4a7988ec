#pragma once

#include "base/json.h"
#include "model/model.h"

namespace shipshape {

/// Writes a node's `matrix`, or those of its translation, rotation and scale that are not the default.
inline void put_transform(const Node& node, Json& object) {
    if (node.matrix) {
        object["matrix"] = *node.matrix;
        return;
    }
    const auto put = [&](const char* key, const auto& value, const auto& usual) {
        if (value != usual) object[key] = std::vector<double>(value.begin(), value.end());
    };
    const Trs usual;
    put("translation", node.rest.translation, usual.translation);
    put("rotation", node.rest.rotation.coeffs(), usual.rotation.coeffs());
    put("scale", node.rest.scale, usual.scale);
}

}  // namespace shipshape
