#include "contract/unit.h"

#include "contract/blow.h"
#include "contract/gait.h"

namespace shipshape {
Unit find_unit(const Model& model, const Conventions& conventions) {
    const Box bounds = rest_bounds(model);
    Unit unit{bounds, diagonal(bounds) > 0 ? diagonal(bounds) : model_size_m(model), find_parts(model, conventions),
              find_sockets(model, conventions, bounds), assign_clip_states(model, conventions)};
    for (std::size_t i = 0; i < model.clips.size(); ++i) {
        const std::string& state = unit.clips[i].state;
        unit.speeds_m_s.push_back(is_gait(state) ? ground_speed(model, model.clips[i]) : std::nullopt);
        unit.blows_s.push_back(state == "attack" ? time_of_blow(model, model.clips[i], unit.sockets) : std::nullopt);
    }
    unit.palms = find_palms(model, unit.sockets);
    if (unit.parts.empty()) unit.grip = find_grip(model);
    for (const Socket& socket : unit.sockets) {
        if (!unit.grip || socket.node < 0 || (socket.name != "muzzle" && socket.name != "weapon_tip")) continue;
        unit.grip->tip = socket.origin_in_model;
        unit.grip->shoots = socket.name == "muzzle";
    }
    return unit;
}

}  // namespace shipshape
