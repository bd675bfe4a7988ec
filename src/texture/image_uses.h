#pragma once

#include <vector>

#include "model/model.h"

namespace shipshape {

/// What an image's alpha is for.
enum class AlphaUse : std::uint8_t {
    unused,
    cutout,  ///< Compared with a cut-off.
    blend,
    data,  ///< A number that has nothing to do with the colour beside it.
};

/// One way in which a model reads an image. An image that is read in two ways is encoded twice.
struct ImageUse {
    TextureRole role = TextureRole::color;
    AlphaUse alpha = AlphaUse::unused;
    double cutoff = 0.5;
    bool nearest = false;
    bool repeats = true;
    bool is_mask = false;  ///< Of the team's areas.

    bool operator==(const ImageUse&) const = default;
};

/// Leaves the model with one image for each way in which an image is read, and none that nothing reads. A texture
/// that is read in a second way is copied to the end of the list, so no texture changes its index. Returns each
/// image's use.
std::vector<ImageUse> separate_image_uses(Model& model);

}  // namespace shipshape
