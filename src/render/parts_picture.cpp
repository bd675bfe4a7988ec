#include "render/parts_picture.h"

#include <algorithm>

#include "platform/threads.h"
#include "render/diagram.h"

namespace shipshape {
namespace {

constexpr std::array<std::array<double, 2>, 3> cameras_deg{{{35, 22}, {215, 22}, {90, 89.9}}};

void add_shaft(Diagram& diagram, const Part& part, const Affine& pivot, double size_m) {
    const Vec3 axis = (pivot.linear() * part.joint.axis).normalized();
    const Vec3 half = std::clamp(0.8 * part.radius_m, 0.05 * size_m, 0.15 * size_m) * axis;
    add_rod(diagram, pivot.translation() - half, pivot.translation() + half, 0.0022 * size_m);
}

Diagram paint_parts(const Model& model, const std::vector<PicturedPart>& parts, bool is_moved) {
    Pose pose = rest_pose(model);
    std::vector<Vec3> colors(model.nodes.size(), Vec3(190, 194, 200));
    std::vector<bool> is_part(model.nodes.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Part& part = parts[i].part;
        if (is_moved) move_joint(part.joint, parts[i].amount, pose.local[part.node]);
        colors[part.node] = diagram_color(i);
        is_part[part.node] = true;
    }
    const WorldPose world_pose = resolve(model, pose);
    const std::vector<bool> is_shown = shown_nodes(model);
    Diagram painted;
    for (const int node : parents_first(model)) {
        if (const int parent = model.nodes[node].parent; parent >= 0 && !is_part[node]) colors[node] = colors[parent];
        if (is_shown[node]) append_node(painted.surface, model, world_pose, node);
        painted.colors.resize(painted.surface.triangles.size(), colors[node]);
    }
    const double size_m = model_size_m(model);
    for (const auto& [part, amount] : parts) add_shaft(painted, part, world_pose.world[part.node], size_m);
    return painted;
}

}  // namespace

Pixels draw_parts(const Model& model, const std::vector<PicturedPart>& parts) {
    const std::array rows{paint_parts(model, parts, false), paint_parts(model, parts, true)};
    constexpr int columns = cameras_deg.size();
    Pixels picture = blank_pixels(columns * diagram_side, 2 * diagram_side);
    parallel_for(2 * cameras_deg.size(), [&](std::size_t panel) {
        const int row = static_cast<int>(panel) / columns;
        const int column = static_cast<int>(panel) % columns;
        const auto [yaw_deg, pitch_deg] = cameras_deg[column];
        const RasterTarget view =
            fitted_view(camera_axes(yaw_deg, pitch_deg), {&rows[0].surface, &rows[1].surface, &rows[0].rods});
        draw_diagram(rows[row], view, picture, column, row);
    });
    return picture;
}

}  // namespace shipshape
