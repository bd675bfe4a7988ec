#pragma once

#include "image/image.h"
#include "model/model.h"

namespace shipshape {

/// Adds an image and a texture of it, and returns the texture.
int add_texture(Model& model, const std::string& name, Blob bytes);

/// Gives the primitives that have no material a new one, with glTF's defaults. Returns it, or -1 if there are none.
int give_default_material(Model& model);

/// Replaces a material's slot of that kind. A texture of -1 only removes it.
void set_slot(Material& material, SlotKind kind, int texture);

/// An image that is made of others, at the size of the largest. `mix` is given each one's texel at every place, and
/// white for a texture of -1.
using TexelBytes = std::array<std::uint8_t, 4>;
Pixels mix_textures(const Model& model, std::array<int, 2> textures,
                    const std::function<TexelBytes(TexelBytes first, TexelBytes second)>& mix);

/// And then the images that no texture has. The rest are renumbered.
void remove_unread_textures(Model& model);

/// Errors name the image.
Pixels decode_texture(const Model& model, int texture);

}  // namespace shipshape
