#pragma once

#include <string>

#include "model/model.h"

namespace shipshape::selftest {

/// A small machine with one of everything that `verify` looks at, and nothing wrong with it:
///
///     hull ─┬─ mast ── rotor_top ── geo_rotor_top     four pitched blades, one metre in radius
///           ├─ arm_throw ── geo_arm_throw             reaching one metre
///           ├─ muzzle, hatch (custom properties), marker, camera, lamp
///           └─ Tail ── TailTip                        bones, moved by the clip Sway
///     tail (skinned), flag (morph target Ripple)
Model make_sample_model();

/// Gives the hull normals, UVs and a texture of four colours, and a dark window that is a primitive of its own.
void decorate_hull(Model& model);

/// A PNG of four colours, which differ with `seed`.
Blob four_colors(int seed);

int index_of(const Model& model, const std::string& name);
Node& node_of(Model& model, const std::string& name);
Mesh& mesh_of(Model& model, const std::string& name);

/// Hangs a node from another parent, without moving it.
void reparent(Model& model, const std::string& name, const std::string& parent);

/// Takes out the last node of the model, which must be a leaf that nothing else refers to.
void prune_last(Model& model);

/// Moves every vertex of a mesh.
void shift(Mesh& mesh, const Vec3& offset);

}  // namespace shipshape::selftest
