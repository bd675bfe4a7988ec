#pragma once

#include "texture/encode.h"
#include "texture/probe.h"

namespace shipshape {

/// An image that a LOD needs.
struct ImageToChoose {
    ImageEncoder* encoder = nullptr;
    std::function<Blob(const ImageFormat&)> encode;
    const MipmappedTexture* drawn =
        nullptr;  ///< As the probes' scene has it; null for one that the pictures do not show.
    bool is_srgb = false;
    ImageFormat usual;                                 ///< What its tier and its kind suggest.
    std::shared_ptr<const MipmappedTexture> constant;  ///< If it may be left out, what is drawn then.
    double most_constant_error = 0;
    double vertex_bytes = 0;  ///< What else goes with it.
};

struct TextureGoal {
    std::vector<const TextureProbe*>
        probes;        ///< At the size at which the LOD is shown; and for the best, at twice that.
    int halvings = 1;  ///< How many smaller sizes are tried.
    bool is_hurried =
        false;  ///< The usual codecs are taken, at half the side or else the whole, if within `most_error`.
    bool may_resize = true;
    bool may_outgrow = true;  ///< Their tier, to hold `most_error`.
    bool serves_close_ups = false;
    double mesh_error = 0;  ///< What the LOD loses with perfect textures.
    double mesh_bytes = 0;
    double unnoticed_error = 0;  ///< Gains count for ever less as the error falls below this.
    double most_error = 1;       ///< For the textures together.
    double db_per_doubling = 1;  ///< What twice the bytes must gain.
};

struct ChosenImages {
    std::vector<Blob> files;                                     ///< Empty for one that is left out.
    std::vector<std::shared_ptr<const MipmappedTexture>> drawn;  ///< Each decoded again; null where it is not shown.
    double error = 0;
};

/// Picks each image's codec and size by what it does to the picture, and encodes it.
ChosenImages choose_images(std::span<const ImageToChoose> images, const TextureGoal& goal);

}  // namespace shipshape
