#include "render/parts_picture.h"

#include <algorithm>

#include "platform/threads.h"
#include "render/raster.h"

namespace shipshape {
namespace {

struct PartColor {
    std::string_view name;
    std::array<double, 3> rgb;
};

/// After Okabe and Ito's set, which people with any common colour blindness can tell apart.
constexpr std::array<PartColor, 7> part_colors{{{"orange", {240, 150, 10}},
                                                {"sky blue", {86, 180, 233}},
                                                {"green", {0, 170, 120}},
                                                {"yellow", {240, 228, 66}},
                                                {"pink", {220, 125, 180}},
                                                {"blue", {20, 105, 210}},
                                                {"red", {220, 70, 20}}}};

constexpr int panel_side = 560;
constexpr int supersampling = 2;
constexpr std::array<std::array<double, 2>, 3> cameras_deg{{{35, 22}, {215, 22}, {90, 89.9}}};

struct Painted {
    Surface surface;
    std::vector<Vec3> colors;  ///< Of each triangle.
    Surface shafts;
};

/// A three-sided rod along a part's axis.
void add_shaft(Surface& surface, const Part& part, const Affine& pivot, double size_m) {
    const Vec3 axis = (pivot.linear() * part.joint.axis).normalized();
    const Vec3 half = std::clamp(0.8 * part.radius_m, 0.05 * size_m, 0.15 * size_m) * axis;
    const auto first = static_cast<std::uint32_t>(surface.points.size());
    for (std::uint32_t side = 0; side < 3; ++side) {
        const Vec3 out = Eigen::AngleAxisd(radians(120.0 * side), axis) * (0.0022 * size_m * axis.unitOrthogonal());
        surface.points.insert(surface.points.end(),
                              {pivot.translation() - half + out, pivot.translation() + half + out});
        const std::uint32_t own = first + (2 * side);
        const std::uint32_t next = first + (2 * ((side + 1) % 3));
        surface.triangles.insert(surface.triangles.end(), {{own, next, own + 1}, {next, next + 1, own + 1}});
    }
}

Painted part_color(const Model& model, const std::vector<PicturedPart>& parts, bool is_moved) {
    Pose pose = rest_pose(model);
    std::vector<Vec3> colors(model.nodes.size(), Vec3(190, 194, 200));
    std::vector<bool> is_part(model.nodes.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Part& part = parts[i].part;
        if (is_moved) move_joint(part.joint, parts[i].amount, pose.local[part.node]);
        colors[part.node] = Vec3(part_colors[i % part_colors.size()].rgb.data());
        is_part[part.node] = true;
    }
    const WorldPose world_pose = resolve(model, pose);
    const std::vector<bool> is_shown = shown_nodes(model);
    Painted painted;
    for (const int node : parents_first(model)) {
        if (const int parent = model.nodes[node].parent; parent >= 0 && !is_part[node]) colors[node] = colors[parent];
        if (is_shown[node]) append_node(painted.surface, model, world_pose, node);
        painted.colors.resize(painted.surface.triangles.size(), colors[node]);
    }
    const double size_m = model_size_m(model);
    for (const auto& [part, amount] : parts) add_shaft(painted.shafts, part, world_pose.world[part.node], size_m);
    return painted;
}

/// Shafts show faintly through what hides them.
void draw_panel(const Painted& painted, const RasterTarget& view, Pixels& picture, int left, int top) {
    Surface all = painted.surface;
    append_surface(all, painted.shafts);
    const std::vector<std::uint32_t> seen = rasterise(all, view);
    const std::vector<std::uint32_t> behind = rasterise(painted.shafts, view);
    const Vec3 light = (view.to_screen.linear().transpose() * Vec3(0.35, 0.55, 0.75)).normalized();
    const Vec3 white = Vec3::Constant(255);
    const auto color_at = [&](std::size_t sample) -> Vec3 {
        const std::uint32_t triangle = seen[sample];
        if (triangle == no_triangle) return {38, 42, 50};
        if (triangle >= painted.colors.size()) return white;
        const Vec3 lit =
            (0.35 + (0.65 * std::abs(all.area_normal(triangle).normalized().dot(light)))) * painted.colors[triangle];
        return behind[sample] == no_triangle ? lit : Vec3(0.6 * lit + 0.4 * white);
    };
    for (std::size_t y = 0; y < panel_side; ++y) {
        for (std::size_t x = 0; x < panel_side; ++x) {
            Vec3 sum = Vec3::Zero();
            for (std::size_t row = y * supersampling; row < (y + 1) * supersampling; ++row) {
                for (std::size_t i = 0; i < supersampling; ++i)
                    sum += color_at((row * view.width) + (x * supersampling) + i);
            }
            std::uint8_t* texel = &picture.rgba[4 * (((top + y) * picture.width) + left + x)];
            for (const double value : sum)
                *texel++ = static_cast<std::uint8_t>(value / (supersampling * supersampling));
            *texel = 255;
        }
    }
}

RasterTarget fitted_view(const Mat3& axes, std::initializer_list<const Surface*> surfaces) {
    Box box;
    for (const Surface* surface : surfaces) {
        for (const Vec3& point : surface->points) box.extend(axes * point);
    }
    const int side = panel_side * supersampling;
    const double scale = 0.92 * side / std::max({box.sizes().x(), box.sizes().y(), 1e-30});
    RasterTarget view{.width = side, .height = side};
    view.to_screen.linear() = scale * axes;
    view.to_screen.translation() = Vec3::Constant(side / 2.0) - scale * box.center();
    return view;
}

}  // namespace

std::string_view part_color_name(std::size_t index) {
    return part_colors[index % part_colors.size()].name;
}

Pixels draw_parts(const Model& model, const std::vector<PicturedPart>& parts) {
    const std::array rows{part_color(model, parts, false), part_color(model, parts, true)};
    constexpr int columns = cameras_deg.size();
    Pixels picture = blank_pixels(columns * panel_side, 2 * panel_side);
    parallel_for(2 * cameras_deg.size(), [&](std::size_t panel) {
        const int row = static_cast<int>(panel) / columns;
        const int column = static_cast<int>(panel) % columns;
        const auto [yaw_deg, pitch_deg] = cameras_deg[column];
        const RasterTarget view =
            fitted_view(camera_axes(yaw_deg, pitch_deg), {&rows[0].surface, &rows[1].surface, &rows[0].shafts});
        draw_panel(rows[row], view, picture, column * panel_side, row * panel_side);
    });
    return picture;
}

}  // namespace shipshape
