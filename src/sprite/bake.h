#pragma once

#include <optional>

#include "contract/unit.h"
#include "formats/settings.h"
#include "image/image.h"
#include "sprite/sprite_set.h"

namespace shipshape {

/// Draws every state of a unit from eight sides, with a portrait and an icon. Empty when it has no triangle to draw.
std::optional<SpriteSet> bake_sprite(const Model& model, const Unit& unit, const Conventions& conventions,
                                     const SpriteLook& look);

/// The whole of it as it begins to idle, in a square.
Pixels draw_thumbnail(const Model& model, const Unit& unit, const Conventions& conventions, int side);

}  // namespace shipshape
