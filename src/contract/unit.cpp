#include "contract/unit.h"

#include "contract/gait.h"

namespace shipshape {
Unit find_unit(const Model& model, const Conventions& conventions) {
    const Box bounds = rest_bounds(model);
    Unit unit{bounds, diagonal(bounds) > 0 ? diagonal(bounds) : model_size_m(model), find_parts(model, conventions),
              find_sockets(model, conventions, bounds), assign_clip_states(model, conventions)};
    for (std::size_t i = 0; i < model.clips.size(); ++i)
        unit.speeds_m_s.push_back(is_gait(unit.clips[i].state) ? ground_speed(model, model.clips[i]) : std::nullopt);
    return unit;
}

}  // namespace shipshape
