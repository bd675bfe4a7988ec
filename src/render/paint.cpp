#include "render/paint.h"

#include <algorithm>

#include "base/field.h"

namespace shipshape {
namespace {

constexpr const char* remedy = "correct the material, and export the model again";

/// Glass keeps enough of itself to survive a cut-out at one half.
constexpr double most_transmitted = 0.45;

Wrap read_wrap(const Field& field) {
    constexpr std::uint64_t clamp_to_edge = 33071;
    constexpr std::uint64_t mirrored_repeat = 33648;
    const std::uint64_t code = field.whole_or(0);
    return code == clamp_to_edge ? Wrap::clamp : code == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Eigen::AffineCompact2f read_uv_transform(const Field& field) {
    const auto pair = [&](const char* key, double absent) -> Eigen::Vector2f {
        return Eigen::Vector2d(field[key].item(0).number_or(absent), field[key].item(1).number_or(absent))
            .cast<float>();
    };
    Eigen::AffineCompact2f transform = Eigen::AffineCompact2f::Identity();
    // V runs down, so glTF's counter-clockwise is Eigen's clockwise.
    transform.translate(pair("offset", 0))
        .rotate(static_cast<float>(-field["rotation"].number_or(0)))
        .scale(pair("scale", 1));
    return transform;
}

/// `owner` is the object at the JSON pointer `place` of the material.
Coat read_coat(const Model& model, const Material& material, const Field& owner, const std::string& place,
               const std::string& name, float absent) {
    Coat coat;
    for (int c = 0; c < 4; ++c) coat.factor[c] = static_cast<float>(owner[name + "Factor"].item(c).number_or(absent));
    const auto slot = std::ranges::find(material.slots, place + "/" + name + "Texture", &TextureSlot::pointer);
    if (slot == material.slots.end()) return coat;
    const Texture& texture = model.textures[slot->texture];
    coat.image = texture.image;
    coat.uv_name = "TEXCOORD_" + std::to_string(slot->uv_set);
    coat.uv_transform = read_uv_transform(owner[name + "Texture"]["extensions"]["KHR_texture_transform"]);
    const Json texture_json = Json::parse(texture.json);
    const int index = Field(texture_json, remedy)["sampler"].index_or_none(model.samplers.size());
    const Json sampler_json = Json::parse(index < 0 ? "{}" : model.samplers[index]);
    const Field sampler(sampler_json, remedy);
    coat.sampling = {{read_wrap(sampler["wrapS"]), read_wrap(sampler["wrapT"])}, texture.nearest};
    return coat;
}

}  // namespace

Paint read_paint(const Model& model, int material) {
    if (material < 0) return {};
    const Material& source = model.materials[material];
    const Json json = Json::parse(source.json);
    const Field root(json, remedy);
    const Field extensions = root["extensions"];
    const std::string glossy = "KHR_materials_pbrSpecularGlossiness";
    Paint paint{
        .base = extensions[glossy]
                    ? read_coat(model, source, extensions[glossy], "/extensions/" + glossy, "diffuse", 1)
                    : read_coat(model, source, root["pbrMetallicRoughness"], "/pbrMetallicRoughness", "baseColor", 1),
        .glow = read_coat(model, source, root, "", "emissive", 0),
        .alpha_mode = source.alpha_mode,
        .alpha_cutoff = static_cast<float>(root["alphaCutoff"].number_or(0.5)),
        .is_double_sided = root["doubleSided"].flag_or(false),
        .is_unlit = static_cast<bool>(extensions["KHR_materials_unlit"])};
    paint.glow.factor *=
        static_cast<float>(extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1));
    if (paint.glow.factor[0] + paint.glow.factor[1] + paint.glow.factor[2] <= 0) paint.glow.image = -1;

    // A mask of where it is glass may cover a small part of it, so a material with one stays solid.
    const Field glass = extensions["KHR_materials_transmission"];
    const double transmission = glass["transmissionTexture"] ? 0 : glass["transmissionFactor"].number_or(0);
    if (transmission > 0 && paint.alpha_mode != AlphaMode::mask) {
        paint.alpha_mode = AlphaMode::blend;
        paint.base.factor[3] *= static_cast<float>(1 - (most_transmitted * std::min(transmission, 1.0)));
    }
    return paint;
}

}  // namespace shipshape
