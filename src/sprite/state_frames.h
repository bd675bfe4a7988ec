#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/unit.h"
#include "formats/settings.h"

namespace shipshape {

/// The frames of one state, before they are drawn.
struct StateFrames {
    std::string state;
    bool loops = false;
    std::vector<int> ticks;
    std::vector<WorldPose> world_poses;
    std::optional<int> hit_tick;
    std::optional<double> speed_m_s;
};

/// Whether the contract repeats a state, and does not hold its end.
bool state_repeats(std::string_view state);

/// The idle, and then each other state that a clip or a moving part shows.
std::vector<StateFrames> plan_states(const Model& model, const Unit& unit, const Conventions& conventions,
                                     const SpriteLook& look);

}  // namespace shipshape
