#pragma once

#include <map>
#include <string>
#include <vector>

#include "cad/openscad.h"
#include "geometry/line.h"

namespace shipshape::scad {

/// A part, in metres and glTF's axes.
struct Body {
    Affine frame = Affine::Identity();  ///< From its own CAD coordinates.
    Surface solid;
    std::optional<Joint> joint;
    Vec3 pivot = Vec3::Zero();

    /// By state. An empty pivot node has no solid to draw, so the parts that it carries stand in.
    std::map<std::string, Surface> drawn_states;
};

struct Vehicle {
    Affine from_cad = Affine::Identity();
    std::vector<Body> bodies;  ///< One for each part of the manifest.
    Surface whole;
};

/// What OpenSCAD must be able to run for this manifest.
std::vector<Step> steps_of(const Manifest& sketch, const Expressions& expressions);

Vehicle export_vehicle(const Manifest& manifest, OpenScad& openscad);

/// What a joint does to its part at `amount`.
Affine joint_motion(const Joint& joint, const Vec3& pivot, double amount);

/// The solids of `part` and of all that it carries.
Surface carried_solids(const Manifest& manifest, const Vehicle& vehicle, int part);

}  // namespace shipshape::scad
