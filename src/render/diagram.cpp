#include "render/diagram.h"

#include <algorithm>

namespace shipshape {
namespace {

struct NamedColor {
    std::string_view name;
    std::array<double, 3> rgb;
};

/// After Okabe and Ito's set, which people with any common colour blindness can tell apart.
constexpr std::array<NamedColor, 7> diagram_colors{{{"orange", {240, 150, 10}},
                                                    {"sky blue", {86, 180, 233}},
                                                    {"green", {0, 170, 120}},
                                                    {"yellow", {240, 228, 66}},
                                                    {"pink", {220, 125, 180}},
                                                    {"blue", {20, 105, 210}},
                                                    {"red", {220, 70, 20}}}};

constexpr int supersampling = 2;

}  // namespace

Vec3 diagram_color(std::size_t index) {
    return Vec3(diagram_colors[index % diagram_colors.size()].rgb.data());
}

std::string_view diagram_color_name(std::size_t index) {
    return diagram_colors[index % diagram_colors.size()].name;
}

void add_rod(Diagram& diagram, const Vec3& from, const Vec3& to, double radius) {
    Surface& rods = diagram.rods;
    const Vec3 axis = (to - from).normalized();
    const auto first = static_cast<std::uint32_t>(rods.points.size());
    for (std::uint32_t side = 0; side < 3; ++side) {
        const Vec3 out = Eigen::AngleAxisd(radians(120.0 * side), axis) * (radius * axis.unitOrthogonal());
        rods.points.insert(rods.points.end(), {from + out, to + out});
        const std::uint32_t own = first + (2 * side);
        const std::uint32_t next = first + (2 * ((side + 1) % 3));
        rods.triangles.insert(rods.triangles.end(), {{own, next, own + 1}, {next, next + 1, own + 1}});
    }
}

void draw_diagram(const Diagram& diagram, const RasterTarget& view, Pixels& picture, int column, int row) {
    const int left = column * diagram_side;
    const int top = row * diagram_side;
    Surface all = diagram.surface;
    append_surface(all, diagram.rods);
    const std::vector<std::uint32_t> seen = rasterise(all, view);
    const std::vector<std::uint32_t> behind = rasterise(diagram.rods, view);
    const Vec3 light = (view.to_screen.linear().transpose() * Vec3(0.35, 0.55, 0.75)).normalized();
    const Vec3 white = Vec3::Constant(255);
    const auto color_at = [&](std::size_t sample) -> Vec3 {
        const std::uint32_t triangle = seen[sample];
        if (triangle == no_triangle) return {38, 42, 50};
        if (triangle >= diagram.colors.size()) return white;
        const Vec3 lit =
            (0.35 + (0.65 * std::abs(all.area_normal(triangle).normalized().dot(light)))) * diagram.colors[triangle];
        return behind[sample] == no_triangle ? lit : Vec3(lit + diagram.hidden_rod_share * (white - lit));
    };
    for (std::size_t y = 0; y < diagram_side; ++y) {
        for (std::size_t x = 0; x < diagram_side; ++x) {
            Vec3 sum = Vec3::Zero();
            for (std::size_t line = y * supersampling; line < (y + 1) * supersampling; ++line) {
                for (std::size_t i = 0; i < supersampling; ++i)
                    sum += color_at((line * view.width) + (x * supersampling) + i);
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
    const int side = diagram_side * supersampling;
    const double scale = 0.92 * side / std::max({box.sizes().x(), box.sizes().y(), 1e-30});
    RasterTarget view{.width = side, .height = side};
    view.to_screen.linear() = scale * axes;
    view.to_screen.translation() = Vec3::Constant(side / 2.0) - scale * box.center();
    return view;
}

}  // namespace shipshape
