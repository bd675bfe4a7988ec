#pragma once

#include "model/model.h"

namespace shipshape {

/// Exporters often save a rig in some frame of a clip. This puts a humanoid's bones back where its skin was bound, if
/// they are far from there and that pose is upright and even. Its clips play as before. Returns whether it did.
bool stand_in_bind_pose(Model& model);

/// A track of one key.
Track holding_track(int node, Channel channel, const Trs& trs, float time_s);

}  // namespace shipshape
