#include "sprite/bake.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/hash.h"
#include "base/text.h"
#include "image/avif.h"
#include "image/png.h"
#include "image/webp.h"
#include "platform/threads.h"
#include "render/raster.h"
#include "sprite/atlas.h"
#include "sprite/portrait.h"
#include "sprite/state_frames.h"

namespace shipshape {
namespace {

constexpr std::uint64_t most_triangles = 10'000'000;
constexpr int icon_side = 64;

/// A frame may be this many times as wide as the model at rest.
constexpr int most_growth = 4;

/// A socket lies inside a hand or a barrel, so it counts as hidden only this far behind the surface, as a share of
/// the sprite's size.
constexpr double socket_depth_share = 0.08;

/// One frame from one side.
struct Shot {
    Pixels picture;  ///< Trimmed, and so perhaps of no size.
    SpriteFrame frame;
    bool is_cut_off = false;
    Pixels team_mask;
};

/// What all the shots of one model have in common.
struct BakeSetup {
    const Unit& unit;
    const SpriteLook& look;
    RenderScene scene;
    WorldPose rest;
    std::array<OrthoCamera, view_count> cameras;
    std::optional<RenderScene> mask_scene;  ///< If anything takes the team's colour.
};

/// Leaves the lenses unscaled if there is nothing to see.
bool aim_lenses(BakeSetup& setup) {
    if (setup.scene.items.empty()) return false;
    const PosedVertices posed = pose_scene(setup.scene, setup.rest);
    double longest_m = 0;
    for (int view = 0; view < view_count; ++view) {
        setup.cameras[view] = {camera_axes(-360.0 * view / view_count, setup.look.elevation_deg)};
        longest_m = std::max(longest_m, screen_bounds(posed, setup.cameras[view]).sizes().head<2>().maxCoeff());
    }
    if (longest_m <= 0) return false;
    for (OrthoCamera& camera : setup.cameras) camera.pixels_per_m = tidy(setup.look.size / longest_m);
    return true;
}

/// The whole pixels of one axis that hold the picture, or as many of them about its `centre` as are allowed.
std::pair<int, int> span_of(double low, double high, double centre, int most) {
    if (!(std::abs(centre) < sprite_reach / 2.0) || !std::isfinite(high - low))
        fail("it is too far from its origin for a sprite",
             "stand it on its origin, with \"ground\": true in shipshape.json");
    const double first = std::floor(low);
    const double end = std::ceil(high);
    if (end - first <= most) return {static_cast<int>(first), static_cast<int>(end - first)};
    return {static_cast<int>(std::clamp(std::floor(centre - (most / 2.0)), first, end - most)), most};
}

SpriteGrip grip_of(const Socket& socket, const BakeSetup& setup, const WorldPose& world_pose,
                   const OrthoCamera& camera) {
    Vec3 origin = socket.origin_in_model;
    Vec3 up = Vec3::UnitY();
    if (socket.node >= 0) {
        origin = world_pose.world[socket.node].translation();
        // As in the kit, a prop is upright while the model is at rest.
        up = to_trs(world_pose.world[socket.node]).rotation *
             (to_trs(setup.rest.world[socket.node]).rotation.conjugate() * up);
    }
    const Vec3 at = (camera.axes * origin * camera.pixels_per_m).cwiseMax(-sprite_reach).cwiseMin(sprite_reach);
    up = camera.axes * up;
    const double angle_deg = up.allFinite() ? std::round(std::atan2(up.x(), -up.y()) / radians(1)) : 0;
    return {std::round(10 * at.x()) / 10, std::round(10 * at.y()) / 10, angle_deg};
}

Shot shoot(const BakeSetup& setup, const WorldPose& world_pose, const PosedVertices& posed, const OrthoCamera& camera) {
    const Box bounds = screen_bounds(posed, camera);
    const Vec3 centre = camera.axes * posed.centre * camera.pixels_per_m;
    const int most = std::min(most_growth * setup.look.size, longest_sheet_side - (2 * cell_gutter));
    const auto [left, width] = span_of(bounds.min().x(), bounds.max().x(), centre.x(), most);
    const auto [top, height] = span_of(bounds.min().y(), bounds.max().y(), centre.y(), most);
    const Rendering rendering = render(setup.scene, posed, camera, {left, top, width, height});
    const PixelRect part = visible_part(rendering.pixels);
    Shot shot{cropped(rendering.pixels, part), {}, bounds.sizes().head<2>().maxCoeff() > most};
    if (setup.mask_scene)
        shot.team_mask = cropped(render(*setup.mask_scene, posed, camera, {left, top, width, height}).pixels, part);
    if (part.width > 0) shot.frame.tiles.push_back({"", left + part.left, top + part.top});

    for (const Socket& socket : setup.unit.sockets) {
        SpriteGrip& grip = shot.frame.grips[socket.name] = grip_of(socket, setup, world_pose, camera);
        const int x = static_cast<int>(std::floor(grip.x)) - left;
        const int y = static_cast<int>(std::floor(grip.y)) - top;
        const Vec3 origin = socket.node < 0 ? socket.origin_in_model : world_pose.world[socket.node].translation();
        const double depth = camera.axes.row(2).dot(origin - posed.centre) * camera.pixels_per_m;
        const bool is_over_it = x >= 0 && x < width && y >= 0 && y < height;
        if (is_over_it && depth > rendering.depths[(static_cast<std::size_t>(y) * width) + x] +
                                      (socket_depth_share * setup.look.size))
            grip.layer = 0;
    }
    return shot;
}

/// Files shots into a sprite, so that equal pictures share a cell and equal frames a name.
class SpriteAssembler {
public:
    explicit SpriteAssembler(Sprite& sprite) : sprite_(sprite) {}

    std::string add(Shot shot, const std::string& name) {
        for (SpriteTile& tile : shot.frame.tiles) {
            const std::string hash = Hasher().add(shot.picture.width).add(shot.picture.rgba).hex();
            const auto [cell, is_new] = cells_.try_emplace(hash, pictures_.size());
            if (is_new) pictures_.push_back(std::exchange(shot.picture, {}));
            if (is_new) team_masks_.push_back(std::exchange(shot.team_mask, {}));
            tile.cell = std::to_string(cell->second);
        }
        const auto [named, is_new] = names_.try_emplace(shot.frame, name);
        if (is_new) sprite_.frames[name] = std::move(shot.frame);
        return named->second;
    }

    [[nodiscard]] const std::vector<Pixels>& pictures() const { return pictures_; }
    [[nodiscard]] const std::vector<Pixels>& team_masks() const { return team_masks_; }

private:
    Sprite& sprite_;
    std::vector<Pixels> pictures_;
    std::vector<Pixels> team_masks_;
    std::map<std::string, std::size_t> cells_;
    std::map<SpriteFrame, std::string> names_;
};

void film(const BakeSetup& setup, const StateFrames& take, SpriteAssembler& assembler, SpriteSet& set) {
    std::vector<std::array<Shot, view_count>> shots(take.world_poses.size());
    parallel_for(shots.size(), [&](std::size_t frame) {
        const PosedVertices posed = pose_scene(setup.scene, take.world_poses[frame]);
        parallel_for(view_count, [&](std::size_t view) {
            shots[frame][view] = shoot(setup, take.world_poses[frame], posed, setup.cameras[view]);
        });
    });
    SpriteViews& animation = set.sprite.animations[take.state];
    const double speed_px_s = take.speed_m_s.value_or(0) * setup.cameras[0].pixels_per_m;
    if (speed_px_s > 1e-3 && speed_px_s < sprite_reach) animation.speed_px_s = speed_px_s;
    bool is_cut_off = false;
    for (int view = 0; view < view_count; ++view) {
        const std::string& name = animation.dry.emplace_back(fmt::format("{}.{}", take.state, view));
        SpriteSequence& sequence = set.sprite.sequences[name] = {.ticks = take.ticks, .loops = take.loops};
        if (take.hit_tick) sequence.events.emplace_back("hit", *take.hit_tick);
        for (std::size_t frame = 0; frame < shots.size(); ++frame) {
            is_cut_off |= shots[frame][view].is_cut_off;
            sequence.frames.push_back(assembler.add(std::move(shots[frame][view]), fmt::format("{}.{}", name, frame)));
        }
    }
    if (!is_cut_off) return;
    set.warnings.push_back(
        {"", "sprite-cut-off",
         fmt::format("in {} it spreads to more than {} times its size at rest, and its sprite is cut off there",
                     take.state, most_growth),
         "hide what is parked far away by scaling it to nothing"});
}

/// A mask needs no alpha, since its sheet has that.
Blob encode(Pixels picture, SpriteFormat format, bool is_mask) {
    spread_colours(picture);
    for (std::size_t alpha = 3; is_mask && alpha < picture.rgba.size(); alpha += 4) picture.rgba[alpha] = 255;
    if (format == SpriteFormat::png) return Blob(encode_png(picture));
    return Blob(format == SpriteFormat::webp ? encode_webp(picture, {.quality = 80}) : encode_avif(picture, {}));
}

RenderScene sprite_scene(const Model& model) {
    RenderScene scene = make_render_scene(model, decode_textures(model, images_drawn(model, color_slots), true));
    // Glass keeps enough of itself to survive a cut-out at one half.
    constexpr float most_transmitted = 0.45F;
    for (std::size_t material = 0; material < model.materials.size(); ++material) {
        Shading& shading = scene.shadings[material + 1];
        // A mask of where it is glass may cover a small part of it, so a material with one stays solid.
        if (!shading.is_transmissive() || shading.alpha_mode == AlphaMode::mask ||
            model.materials[material].slot(SlotKind::transmission) != nullptr)
            continue;
        shading.alpha_mode = AlphaMode::blend;
        shading.inputs[Shading::base].factor[3] *=
            1 - (most_transmitted * std::min(shading.inputs[Shading::transmission].factor[0], 1.0F));
    }
    return scene;
}

}  // namespace

Pixels draw_thumbnail(const Model& model, const Unit& unit, const Conventions& conventions, int side) {
    const RenderScene scene = sprite_scene(model);
    if (scene.items.empty()) return blank_pixels(side, side);
    return draw_whole(
        scene, pose_scene(scene, plan_states(model, unit, conventions, {.frames = 1}).front().world_poses.front()),
        side);
}

std::optional<SpriteSet> bake_sprite(const Model& model, const Unit& unit, const Conventions& conventions,
                                     const SpriteLook& look) {
    BakeSetup setup{unit, look, sprite_scene(model), rest_world_pose(model)};
    if (!aim_lenses(setup)) return std::nullopt;

    const double height_m = unit.bounds.sizes().y();
    SpriteSet set{{.is_smooth = true,
                   .baked = BakedScale{setup.cameras[0].pixels_per_m, height_m > 0 ? height_m : unit.size_m,
                                       look.elevation_deg}}};
    constexpr double wading_share = 0.25;
    set.sprite.waterline = -static_cast<int>(
        std::lround(wading_share * height_m * setup.cameras[0].pixels_per_m * std::cos(radians(look.elevation_deg))));
    for (const Material& material : model.materials) {
        if (!material.team_brightness || setup.mask_scene) continue;
        set.sprite.team_brightness = *material.team_brightness;
        setup.mask_scene.emplace(setup.scene).shows_team_mask = true;
    }
    SpriteAssembler assembler(set.sprite);
    const std::vector<StateFrames> states = plan_states(model, unit, conventions, look);
    for (const StateFrames& take : states) film(setup, take, assembler, set);
    for (const std::string& sequence : set.sprite.animations["idle"].dry)
        set.sprite.idle.dry.push_back(set.sprite.sequences[sequence].frames.front());

    const PosedVertices posed = pose_scene(setup.scene, states.front().world_poses.front());
    const std::vector<bool> is_bone = bone_flags(model);
    const bool is_creature = std::ranges::any_of(
        unit.sockets, [&](const Socket& socket) { return socket.node >= 0 && is_bone[socket.node]; });
    const auto finish = [&](const RenderScene& scene, const std::vector<Pixels>& pictures) {
        Atlas atlas = pack_atlas(pictures);
        set.sprite.cells = std::move(atlas.cells);
        SpriteImages images{std::vector<Blob>(atlas.sheets.size())};
        const auto file_of = [&](Pixels picture) {
            return encode(std::move(picture), look.format, scene.shows_team_mask);
        };
        in_parallel({[&] {
                         parallel_for(atlas.sheets.size(),
                                      [&](std::size_t i) { images.sheets[i] = file_of(std::move(atlas.sheets[i])); });
                     },
                     [&] { images.portrait = file_of(draw_portrait(scene, posed, is_creature)); },
                     [&] { images.icon = file_of(draw_whole(scene, posed, icon_side)); }});
        return images;
    };
    set.colors = finish(setup.scene, assembler.pictures());
    if (setup.mask_scene) set.team_masks = finish(*setup.mask_scene, assembler.team_masks());
    return set;
}

}  // namespace shipshape
