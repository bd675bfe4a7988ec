#pragma once

#include "base/error.h"
#include "formats/team_setting.h"
#include "model/model.h"

namespace shipshape {

/// What was marked, for `inspect` to show.
struct TeamAreas {
    std::string color;  ///< As the setting takes it; empty if they were not chosen by colour.
    double share = 0;   ///< Of the surface.
};

/// Gives each material that takes the team's colour its `team_brightness`, and a mask unless all of it does. `painted`
/// is the image that the setting names.
TeamAreas mark_team_areas(Model& model, const TeamSetting& setting, const Blob& painted, Problems& warnings);

}  // namespace shipshape
