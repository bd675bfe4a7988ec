#pragma once

#include "formats/sidecar.h"
#include "pipeline/recipe.h"
#include "prepare/master.h"

namespace shipshape {

/// Which file each clip goes in.
struct ClipPlan {
    ClipLayout layout;
    std::string owner;           ///< The asset that the animations file is named after.
    std::optional<Blob> common;  ///< That file, when several skins share it.
};

ClipPlan plan_clips(const Source& source, const SourceFiles& files, const Master& master, const Recipe& recipe,
                    BuildContext& context);

struct BuiltClips {
    std::vector<Clip> embedded;  ///< Those that go in each LOD.
    std::optional<Blob> file;    ///< The others, as a GLB.
};

BuiltClips build_clips(const Master& master, const ClipPlan& plan, const Recipe& recipe);

}  // namespace shipshape
