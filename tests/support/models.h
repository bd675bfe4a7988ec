#pragma once

#include <functional>
#include <string>

#include "model/model.h"

/// Small models, built in code.
namespace shipshape::test {

/// A sheet of `columns` by `rows` cells over the unit square, placed by `place(u, v)`, with normals and UVs. It faces
/// along the cross product of its u and v directions.
Primitive sheet(int columns, int rows, const std::function<Vec3(double u, double v)>& place);

/// Closed and smooth, with `2 * rings * rings` cells.
Primitive ball(const Vec3& center, double radius_m, int rings = 12);

/// Twelve flat-shaded triangles.
Primitive box(const Vec3& center, const Vec3& size_m);

/// Adds or replaces an attribute, keeping them sorted.
void set_attribute(Attributes& attributes, const std::string& name, std::size_t width, std::vector<float> values);

int add_empty(Model& model, const std::string& name, int parent = -1, const Vec3& translation = Vec3::Zero());

/// Adds a node that holds a new mesh.
int add_mesh(Model& model, const std::string& name, Primitive primitive, int parent = -1,
             const Vec3& translation = Vec3::Zero());

/// A linear track with a key at each of `times_s`.
Track track(int node, Channel channel, std::vector<float> times_s, std::vector<float> values);

/// Turns about `axis` through `angles_deg`, at even steps over `duration_s`.
Track turning(int node, const Vec3& axis, const std::vector<double>& angles_deg, float duration_s = 1);

/// `body`, with `arm_throw` holding its own mesh off its pivot, and the empty `muzzle` with extras.
Model catapult();

/// A tube two metres tall, `body`, skinned to `Hips`, `Spine` and `RightHand`, with the clips `Idle` and `Walk`.
Model worm();

/// The index of the first node of this name. Throws when there is none.
int node_named(const Model& model, const std::string& name);

}  // namespace shipshape::test
