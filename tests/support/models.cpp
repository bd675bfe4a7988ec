#include "support/models.h"

#include <algorithm>
#include <stdexcept>

namespace shipshape::test {
namespace {

void push(std::vector<float>& values, const Vec3& vector) {
    for (const double value : vector) values.push_back(static_cast<float>(value));
}

/// Rounded, so that the two ends of a ring meet exactly.
Vec3 on_ring(double turns) {
    const double angle = radians(360 * turns);
    return (Vec3(std::sin(angle), 0, std::cos(angle)) * 1e9).array().round() / 1e9;
}

}  // namespace

void set_attribute(Attributes& attributes, const std::string& name, std::size_t width, std::vector<float> values) {
    std::erase_if(attributes, [&](const Attribute& attribute) { return attribute.name == name; });
    attributes.push_back({{width, std::move(values)}, name});
    std::ranges::sort(attributes, {}, &Attribute::name);
}

Primitive sheet(int columns, int rows, const std::function<Vec3(double, double)>& place) {
    Primitive primitive;
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> uvs;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const double u = static_cast<double>(column) / columns;
            const double v = static_cast<double>(row) / rows;
            push(positions, place(u, v));
            constexpr double step = 1e-3;
            const double inner_u = std::clamp(u, step, 1 - step);
            const double inner_v = std::clamp(v, step, 1 - step);
            const Vec3 along_u = place(inner_u + step, inner_v) - place(inner_u - step, inner_v);
            push(normals, along_u.cross(place(inner_u, inner_v + step) - place(inner_u, inner_v - step)).normalized());
            uvs.insert(uvs.end(), {static_cast<float>(u), static_cast<float>(v)});
            if (row == rows || column == columns) continue;
            const auto corner = static_cast<std::uint32_t>((row * (columns + 1)) + column);
            const std::uint32_t above = corner + columns + 1;
            primitive.indices.insert(primitive.indices.end(),
                                     {corner, corner + 1, above + 1, corner, above + 1, above});
        }
    }
    set_attribute(primitive.attributes, "POSITION", 3, positions);
    set_attribute(primitive.attributes, "NORMAL", 3, normals);
    set_attribute(primitive.attributes, "TEXCOORD_0", 2, uvs);
    return primitive;
}

Primitive ball(const Vec3& center, double radius_m, int rings) {
    return sheet(2 * rings, rings, [&](double u, double v) {
        const Vec3 latitude = on_ring(v / 2);
        return Vec3(center + radius_m * (latitude.x() * on_ring(u) - latitude.z() * Vec3::UnitY()));
    });
}

Primitive box(const Vec3& center, const Vec3& size_m) {
    Primitive primitive;
    std::vector<float> positions;
    std::vector<float> normals;
    for (std::uint32_t face = 0; face < 6; ++face) {
        const Vec3 out = Vec3::Unit(face % 3) * (face < 3 ? 1 : -1);
        const Vec3 u = Vec3::Unit((face + 1) % 3);
        const Vec3 v = out.cross(u);
        for (const Vec3& corner : {Vec3(-u - v), Vec3(u - v), Vec3(u + v), Vec3(v - u)}) {
            push(positions, center + (out + corner).cwiseProduct(size_m) / 2);
            push(normals, out);
        }
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) primitive.indices.push_back((4 * face) + corner);
    }
    set_attribute(primitive.attributes, "POSITION", 3, positions);
    set_attribute(primitive.attributes, "NORMAL", 3, normals);
    return primitive;
}

int add_empty(Model& model, const std::string& name, int parent, const Vec3& translation) {
    const int node = add_node(model, {.name = name, .rest = {.translation = translation}}, parent);
    if (model.scenes.empty()) model.scenes.emplace_back();
    model.scene = 0;
    if (parent < 0) model.scenes.front().roots.push_back(node);
    return node;
}

int add_mesh(Model& model, const std::string& name, Primitive primitive, int parent, const Vec3& translation) {
    const int node = add_empty(model, name, parent, translation);
    model.nodes[node].mesh = static_cast<int>(model.meshes.size());
    model.meshes.push_back({name, {std::move(primitive)}});
    return node;
}

Track track(int node, Channel channel, std::vector<float> times_s, std::vector<float> values) {
    const std::size_t width = values.size() / times_s.size();
    return {node, channel, Interpolation::linear, std::move(times_s), {width, std::move(values)}};
}

Track turning(int node, const Vec3& axis, const std::vector<double>& angles_deg, float duration_s) {
    std::vector<float> times_s;
    std::vector<float> values;
    for (const double angle : angles_deg) {
        times_s.push_back(duration_s * static_cast<float>(times_s.size()) /
                          static_cast<float>(std::max<std::size_t>(angles_deg.size() - 1, 1)));
        const Quat rotation(Eigen::AngleAxisd(radians(angle), axis));
        for (const double value : rotation.coeffs()) values.push_back(static_cast<float>(value));
    }
    return track(node, Channel::rotation, times_s, values);
}

Model catapult() {
    Model model;
    const int body = add_mesh(model, "body", ball({0, 0.5, 0}, 0.5));
    add_mesh(model, "arm_throw", box({0, 0.5, 0}, {0.1, 1, 0.1}), body, {0, 1, 0});
    const int muzzle = add_empty(model, "muzzle", body, {0, 0.5, 0.6});
    model.nodes[muzzle].carried.extras = R"({"calibre":3})";
    return model;
}

Model worm() {
    Model model;
    const int hips = add_empty(model, "Hips");
    const int spine = add_empty(model, "Spine", hips, {0, 1, 0});
    const int hand = add_empty(model, "RightHand", spine, {0, 1, 0});
    Primitive tube = sheet(16, 24, [](double u, double v) { return Vec3(0.2 * on_ring(u) + Vec3(0, 2 * v, 0)); });
    std::vector<float> joints;
    std::vector<float> weights;
    for (std::size_t v = 0; v < tube.vertex_count(); ++v) {
        const float upper = std::clamp((tube.positions().at(v)[1] - 0.7F) / 0.6F, 0.0F, 1.0F);
        joints.insert(joints.end(), {0, upper > 0 ? 1.0F : 0.0F, 0, 0});
        weights.insert(weights.end(), {1 - upper, upper, 0, 0});
    }
    set_attribute(tube.attributes, "JOINTS_0", 4, joints);
    set_attribute(tube.attributes, "WEIGHTS_0", 4, weights);
    find(tube.attributes, "JOINTS_0")->storage = Storage::uint8;
    const int body = add_mesh(model, "body", tube);
    model.nodes[body].skin = 0;
    Skin& skin = model.skins.emplace_back();
    skin.joints = {hips, spine, hand};
    for (const double height_m : {0, 1, 2}) skin.inverse_binds.emplace_back(Eigen::Translation3d(0, -height_m, 0));
    model.clips.push_back({"Idle", {turning(spine, Vec3::UnitZ(), {0, 4, 0, -4, 0}, 2)}});
    model.clips.push_back({"Walk",
                           {turning(spine, Vec3::UnitX(), {0, 40, 80, 40, 0}),
                            track(hips, Channel::translation, {0, 1}, {0, 0, 0, 0, 0, 1})}});
    return model;
}

int node_named(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.nodes, name, &Node::name);
    if (found == model.nodes.end()) throw std::out_of_range("no node is called " + name);
    return static_cast<int>(found - model.nodes.begin());
}

}  // namespace shipshape::test
