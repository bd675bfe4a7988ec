#include "support/figures.h"

#include "model/pose.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

constexpr double ankle_m = 0.1;

class FigureMaker {
public:
    explicit FigureMaker(const FigureShape& shape) : shape_(shape) {
        add_empty(model_, "Armature");
        model_.nodes[0].rest.scale *= shape.unit_m;
        model_.skins.emplace_back();
    }

    int bone(const std::string& side, const std::string& name, int parent, const Vec3& place) {
        Skin& skin = model_.skins[0];
        const auto joint = static_cast<double>(skin.joints.size());
        const Quat roll(Eigen::AngleAxisd(radians(shape_.roll_deg * joint), Vec3(1, 2, 3).normalized()));
        const Affine world = to_matrix({place, roll, Vec3::Constant(shape_.unit_m)});
        const Trs local = to_trs(rest_world_pose(model_).world[parent].inverse() * world);
        skin.joints.push_back(add_node(model_, {.name = shape_.name(side, name), .rest = local}, parent));
        skin.inverse_binds.push_back(world.inverse());
        Primitive flesh = box(place, Vec3::Constant(2 * ankle_m));
        paint_vertices(flesh, "JOINTS_0", [&](const Vec3& /*at*/) { return std::vector{joint, 0.0, 0.0, 0.0}; });
        paint_vertices(flesh, "WEIGHTS_0", [](const Vec3& /*at*/) { return std::vector{1.0, 0.0, 0.0, 0.0}; });
        find(flesh.attributes, "JOINTS_0")->storage = Storage::uint8;
        if (joint == 0) {
            model_.nodes[add_mesh(model_, "Body", flesh)].skin = 0;
        } else {
            join(model_.meshes[0].primitives[0], flesh);
        }
        return skin.joints.back();
    }

    Model take() { return std::move(model_); }

private:
    const FigureShape& shape_;
    Model model_;
};

}  // namespace

Model figure(const FigureShape& shape) {
    FigureMaker producer(shape);
    const double hips_m = ankle_m + shape.leg_m;
    const int hips = producer.bone("", "Hips", 0, {0, hips_m, 0});
    const int spine = producer.bone("", "Spine", hips, {0, hips_m + 0.3, 0});
    producer.bone("", "Head", spine, {0, hips_m + 0.7, 0});
    for (const auto& [side, x] : {std::pair{"Left", 1.0}, std::pair{"Right", -1.0}}) {
        const int thigh = producer.bone(side, "UpLeg", hips, {0.15 * x, hips_m, 0});
        producer.bone(side, "Foot", producer.bone(side, "Leg", thigh, {0.15 * x, ankle_m + (shape.leg_m / 2), 0}),
                      {0.15 * x, ankle_m, 0});
        const Vec3 shoulder(0.2 * x, hips_m + 0.5, 0);
        const Vec3 along =
            0.3 * Vec3(x * std::cos(radians(shape.arm_droop_deg)), -std::sin(radians(shape.arm_droop_deg)), 0);
        producer.bone(side, "Hand",
                      producer.bone(side, "ForeArm", producer.bone(side, "Arm", spine, shoulder), shoulder + along),
                      shoulder + 2 * along);
    }
    return producer.take();
}

Clip stride(const Model& figure, const std::string& name, double speed, bool travels) {
    const double leg_m = FigureShape().leg_m;
    std::vector<float> times_s;
    std::vector<float> hips;
    std::vector<double> thigh_deg;
    std::vector<double> foot_deg;
    for (int key = 0; key <= 20; ++key) {
        const double time_s = key / 20.0;
        const double angle = std::asin(speed * (time_s - 0.5) / leg_m);
        times_s.push_back(static_cast<float>(time_s));
        hips.insert(hips.end(), {0, static_cast<float>(ankle_m + (leg_m * std::cos(angle))),
                                 static_cast<float>(travels ? speed * time_s : 0)});
        thigh_deg.push_back(angle / radians(1));
        foot_deg.push_back(-thigh_deg.back());
    }
    const auto bone = [&](const std::string& which) { return node_named(figure, "mixamorig:" + which); };
    return {
        name,
        {track(bone("Hips"), Channel::translation, times_s, hips), turning(bone("LeftUpLeg"), Vec3::UnitX(), thigh_deg),
         turning(bone("LeftFoot"), Vec3::UnitX(), foot_deg), turning(bone("RightUpLeg"), Vec3::UnitX(), {-60, -80}),
         turning(bone("RightLeg"), Vec3::UnitX(), {80, 70}), turning(bone("RightArm"), Vec3(0, 0.6, 0.8), {20, 80}),
         turning(bone("RightForeArm"), Vec3::UnitY(), {10, 60})}};
}

}  // namespace shipshape::test
