#include "rig/rig_picture.h"

#include "platform/threads.h"
#include "render/diagram.h"
#include "rig/placeholder_clips.h"

namespace shipshape {
namespace {

/// Bones that meet differ, and so do the two sides.
Vec3 bone_color(int joint) {
    constexpr std::array<std::size_t, mixamo::count> colors{5, 1, 5, 1, 3, 4, 4, 2, 0, 6, 3, 3, 0, 6,
                                                            3, 0, 0, 2, 5, 3, 2, 2, 2, 4, 1, 2, 2};
    return diagram_color(colors[joint]);
}

Diagram posed_diagram(const RiggedFigure& figure, const FigurePose& pose) {
    Diagram diagram{{posed_points(figure, pose), figure.surface.triangles}, {}, {}, 0.85};
    for (const Triangle& triangle : figure.surface.triangles) {
        Vec3& color = diagram.colors.emplace_back(Vec3::Zero());
        for (const std::uint32_t corner : triangle) {
            const auto& [joints, weights] = figure.influences[corner];
            for (int i = 0; i < 4; ++i) color += 0.28 * weights[i] * bone_color(joints[i]);
        }
    }
    const auto motions = bone_motions(figure.skeleton, pose);
    const auto place = [&](int joint) { return Vec3(motions[joint] * figure.skeleton.joints[joint]); };
    for (int joint = 0; joint < mixamo::count; ++joint) {
        if (joint != mixamo::hips) add_rod(diagram, place(mixamo::parent(joint)), place(joint), 0.002);
        for (int axis = 0; axis < 3 && !mixamo::is_end(joint); ++axis)
            add_rod(diagram, place(joint) - 0.007 * Vec3::Unit(axis), place(joint) + 0.007 * Vec3::Unit(axis), 0.007);
    }
    return diagram;
}

}  // namespace

Pixels draw_rig(const RiggedFigure& figure) {
    const std::vector<FigureClip> clips = make_placeholder_clips(figure);
    const auto frame = [&](std::size_t clip, std::size_t percent) {
        return clips[clip].poses[clips[clip].poses.size() * percent / 100];
    };
    const FigurePose rest = figure_at_rest(figure.skeleton);
    const std::array<std::pair<FigurePose, double>, 6> panels{
        {{rest, 0}, {rest, 90}, {frame(1, 0), 35}, {frame(2, 40), 70}, {frame(3, 34), -40}, {frame(4, 42), 150}}};
    Pixels picture = blank_pixels(3 * diagram_side, 2 * diagram_side);
    parallel_for(panels.size(), [&](std::size_t i) {
        const auto& [pose, yaw_deg] = panels[i];
        const Diagram diagram = posed_diagram(figure, pose);
        draw_diagram(diagram, fitted_view(camera_axes(yaw_deg, i < 2 ? 0 : 10), {&diagram.surface}), picture,
                     static_cast<int>(i % 3), static_cast<int>(i / 3));
    });
    return picture;
}

}  // namespace shipshape
