#include "texture/probe.h"

#include <gtest/gtest.h>

#include "support/pictures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

/// A solid ball with two maps, behind a blended pane that shares its colours.
Model ball_behind_pane() {
    Primitive solid = ball(Vec3::Zero(), 0.5);
    solid.material = 0;
    Model model = model_of(solid);
    add_material(model, "solid", photo_picture(64, 64));
    model.materials.push_back(model.materials[0]);
    model.materials[1].alpha_mode = AlphaMode::blend;
    model.materials[1].base_color[3] = 0.5;
    add_map(model, SlotKind::normal, normal_picture(64, 64));
    Primitive pane = sheet(2, 2, [](double u, double v) { return Vec3(u - 0.5, v - 0.5, 0.6); });
    pane.material = 1;
    add_mesh(model, "pane", pane);
    return model;
}

TEST(TextureProbe, ShadingAgainFindsWhatDrawingAgainDoes) {
    const Model model = ball_behind_pane();
    const SceneTextures textures = decode_textures(model, images_drawn(model));
    const RenderScene scene = make_render_scene(model, textures);
    const PosedVertices posed = pose_scene(scene, rest_world_pose(model));
    const TextureProbe probe(scene, posed, 2, 128);
    ASSERT_EQ(textures.size(), 2U);
    for (const auto& [key, original] : textures) {
        SceneTextures replaced = textures;
        replaced[key] = std::make_shared<const MipmappedTexture>(std::vector{noise_picture(16, 16)}, key.second);
        const RenderScene other = make_render_scene(model, replaced);
        PictureDifference sum;
        for (const Shot& shot : spot_check_shots(posed, 2, 128))
            sum += compare(draw_picture(scene, posed, shot), draw_picture(other, posed, shot));
        ASSERT_GT(sum.mean_squared_error(), 1e-3);
        EXPECT_NEAR(probe.error(original.get(), replaced[key]) / sum.mean_squared_error(), 0.7, 0.001);
        EXPECT_EQ(probe.error(original.get(), original), 0);
    }
}

}  // namespace
}  // namespace shipshape::test
