#pragma once

#include <string>

#include "rig/figure.h"

namespace shipshape {

struct FigureClip {
    std::string name;
    double duration_s = 1;
    std::vector<FigurePose> poses;  ///< At even steps, from its start to its end.
    double speed = 0;               ///< Of a gait, in heights a second.
};

/// `Idle`, `Walk`, `Run`, `Attack` and `Death`, in place.
std::vector<FigureClip> make_placeholder_clips(const RiggedFigure& figure);

}  // namespace shipshape
