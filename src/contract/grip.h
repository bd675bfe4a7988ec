#pragma once

#include <optional>
#include <string>

#include "model/model.h"

namespace shipshape {

/// Where a thing is held, in its model's frame. Turned by `rotation`, +Y leaves the fist at the thumb, as a blade does,
/// and +Z is the way that the knuckles point, as an edge or a barrel does.
struct Grip {
    Vec3 origin = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 tip = Vec3::Zero();
    bool shoots = false;

    [[nodiscard]] const char* tip_socket() const { return shoots ? "muzzle" : "weapon_tip"; }
};

/// The rotation with these for its +Y and, as near as may be, its +Z.
Quat grip_rotation(const Vec3& thumb, const Vec3& knuckles);

/// A node called `grip`; or else the handle of a long, rigid thing, found from its shape.
std::optional<Grip> find_grip(const Model& model);

}  // namespace shipshape
