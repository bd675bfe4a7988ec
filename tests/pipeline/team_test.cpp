#include <gmock/gmock.h>

#include "image/color_key.h"
#include "image/png.h"
#include "image/srgb.h"
#include "render/scene.h"
#include "support/pictures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

constexpr Rgba skin_tone{224, 172, 140, 255};
constexpr Rgba leather_tone{120, 70, 40, 255};
constexpr Rgba cape_red{200, 30, 30, 255};
constexpr Rgba plate_grey{200, 200, 200, 255};

/// A ball in four bands from the top, each of a quarter of its UVs.
Model banded_ball(const std::array<Rgba, 4>& bands) {
    Model model = model_of(ball(Vec3::Zero(), 1, 20));
    model.meshes[0].primitives[0].material =
        add_material(model, "paint", paint(128, 128, [&](int x, int y) {
                         Rgba color = bands[y / 32];
                         for (int c = 0; c < 3; ++c) color[c] = color[c] * (900 + ((x * 7 + y * 13) % 100)) / 1000;
                         return color;
                     }));
    return model;
}

/// The mask's mean at the middles of a LOD's triangles, in each band of the source.
std::array<double, 4> mask_by_band(const Model& lod, const Model& source) {
    const RenderScene scene = make_render_scene(lod, decode_textures(lod, images_drawn(lod)));
    const PosedVertices posed = pose_scene(scene, rest_world_pose(lod));
    const Primitive& original = source.meshes[0].primitives[0];
    const DrawItem& item = scene.items.at(0);
    const MaterialInput& mask = scene.shadings[item.shading].inputs[Shading::team];
    std::array<std::array<double, 2>, 4> sums{};
    for (std::size_t i = 0; i < item.primitive->indices.size(); i += 3) {
        Eigen::Vector2f uv = Eigen::Vector2f::Zero();
        Vec3 middle = posed.centre;
        for (const std::uint32_t vertex : std::span(item.primitive->indices).subspan(i, 3)) {
            if (mask.texture) uv += mask.uv_transform * Eigen::Vector2f(item.uvs[Shading::team]->at(vertex).data()) / 3;
            middle += posed.offsets[vertex].cast<double>() / 3;
        }
        std::size_t nearest = 0;
        const auto gap = [&](std::size_t v) { return (original.positions().vec3(v) - middle).squaredNorm(); };
        for (std::size_t v = 0; v < original.vertex_count(); v += 3) nearest = gap(v) < gap(nearest) ? v : nearest;
        const double band = 4 * find(original.attributes, "TEXCOORD_0")->at(nearest)[1];
        if (std::abs(band - std::round(band)) < 0.3) continue;
        auto& [sum, count] = sums.at(static_cast<std::size_t>(band));
        sum += mask.texture ? mask.texture->at(uv.x(), uv.y(), 0, mask.sampling)[1] : mask.factor[0];
        ++count;
    }
    std::array<double, 4> means{};
    std::ranges::transform(sums, means.begin(), [](const auto& band) { return band[0] / band[1]; });
    return means;
}

auto is_masked_as(const std::array<double, 4>& bands) {
    return testing::Pointwise(testing::DoubleNear(0.08), bands);
}

TEST(Team, AutoTakesLightGreyOrElseTheCommonestColourThatIsNotSkin) {
    const auto guess = [](const std::vector<std::pair<Rgba, double>>& areas) {
        std::vector<WeightedColor> colors;
        const auto& linear = light_tables().from_srgb;
        colors.reserve(areas.size());
        for (const auto& [rgb, area] : areas)
            colors.push_back({{linear[rgb[0]], linear[rgb[1]], linear[rgb[2]]}, area});
        const std::optional<Vec3> color = guess_team_color(colors);
        return color ? hex_color(*color) : "none";
    };
    EXPECT_EQ(guess({{cape_red, 9}, {plate_grey, 1}}), "#c8c8c8");
    EXPECT_EQ(guess({{skin_tone, 50}, {leather_tone, 30}, {cape_red, 10}, {{20, 40, 200}, 5}, {plate_grey, 1}}),
              "#c81e1e");
    EXPECT_EQ(guess({{skin_tone, 5}, {leather_tone, 3}, {{10, 10, 10}, 3}, {{255, 255, 255}, 3}}), "none");
}

TEST(Team, EveryLodHasTheMaskRebakedOrNot) {
    const Model source = banded_ball({skin_tone, cape_red, leather_tone, {110, 16, 16, 255}});
    for (const std::string rebake : {"false", "true"}) {
        const Shipped shipped(source, R"({"team": "#c81e1e", "rebake": )" + rebake + "}");
        EXPECT_EQ(shipped.workspace.manifest().assets["unit"].models.back().is_rebaked, rebake == "true");
        for (const Model& lod : shipped.lods) {
            EXPECT_THAT(mask_by_band(lod, source), is_masked_as({0, 1, 0, 1})) << rebake;
            EXPECT_NEAR(lod.materials[0].team_brightness.value_or(0), 0.4, 0.06);
        }
        EXPECT_THAT(shipped.document()["extensionsRequired"], testing::Not(testing::Contains(team_extension)));
    }
}

TEST(Team, IsMarkedByAMaterialWithNoImageOrByAPaintedMask) {
    const Model source = banded_ball({skin_tone, cape_red, leather_tone, plate_grey});
    const Shipped whole(source, R"({"team": {"material": "pai*"}})");
    EXPECT_EQ(whole.lods[0].images.size(), 1);
    EXPECT_THAT(mask_by_band(whole.lods[0], source), is_masked_as({1, 1, 1, 1}));

    const Workspace space;
    space.put("unit.glb", source);
    space.put("shipshape.json", R"({"team": {"mask": "mask.png"}, "tiers": [1024]})");
    for (const int band : {2, 0}) {
        space.put("mask.png", text_of(encode_png(paint(
                                  64, 64, [&](int, int y) { return Rgba{255, 255, 255, y / 16 == band ? 255 : 0}; }))));
        space.build();
        EXPECT_THAT(mask_by_band(space.lod("unit"), source),
                    is_masked_as({band == 0 ? 1.0 : 0, 0, band == 2 ? 1.0 : 0, 0}));
    }
}

TEST(Team, SaysWhenNothingIsMarked) {
    const Model source = banded_ball({skin_tone, skin_tone, leather_tone, leather_tone});
    EXPECT_THAT(Shipped(source, R"({"team": "auto"})").warnings("no-team-areas"), testing::HasSubstr("nothing on it"));
    EXPECT_THAT(Shipped(source, R"({"team": {"material": "cape"}})").warnings("unused-setting"),
                testing::HasSubstr("cape"));
}

}  // namespace
}  // namespace shipshape::test
