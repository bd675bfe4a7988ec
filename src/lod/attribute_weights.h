#pragma once

#include <vector>

#include "geometry/weld.h"

namespace shipshape {

/// Where each kind of attribute begins among a wedge's numbers, or -1 where no mesh has it. Attributes are what the
/// simplifier should keep besides the shape, each scaled by how much a change in it shows.
struct AttributeLayout {
    int normal = -1;
    int uv = -1;
    int second_uv = -1;
    int color = -1;
    int skin = -1;
    int morph = -1;
    std::size_t count = 0;
    std::size_t look_count = 0;  ///< Those before the skin and morphs.
};

AttributeLayout choose_attributes(const std::vector<Mesh>& meshes);

/// Appends the attributes of each of `wedges`. `scale` takes the primitive's lengths to shares of the model's size.
void append_weighted_attributes(const AttributeLayout& layout, const Primitive& primitive, const VertexClasses& wedges,
                                double scale, std::vector<float>& attributes);

}  // namespace shipshape
