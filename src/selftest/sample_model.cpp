#include "selftest/sample_model.h"

#include <algorithm>

#include "edit/move_pivot.h"
#include "image/png.h"
#include "model/pose.h"

namespace shipshape::selftest {
namespace {

/// Adds the cube from -1 to 1, placed by `frame`.
void add_block(Primitive& primitive, const Trs& frame) {
    if (primitive.attributes.empty()) primitive.attributes.push_back({{.width = 3}, "POSITION"});
    std::vector<float>& positions = primitive.attributes.front().values;
    const auto first = static_cast<std::uint32_t>(positions.size() / 3);
    const Box cube(-Vec3::Ones(), Vec3::Ones());
    for (int corner = 0; corner < 8; ++corner) {
        for (const double value : Vec3(to_matrix(frame) * cube.corner(Box::CornerType(corner))))
            positions.push_back(static_cast<float>(value));
    }
    for (const std::uint32_t corner :
         {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}) {
        primitive.indices.push_back(first + corner);
    }
}

Primitive block(const Vec3& center, const Vec3& half_size) {
    Primitive primitive;
    add_block(primitive, {center, Quat::Identity(), half_size});
    return primitive;
}

Primitive blades() {
    Primitive primitive;
    for (const double turn_deg : {0, 90, 180, 270}) {
        const Quat around(Eigen::AngleAxisd(radians(turn_deg), Vec3::UnitY()));
        add_block(primitive, {around * Vec3(0.55, 0, 0),
                              around * Quat(Eigen::AngleAxisd(radians(15), Vec3::UnitX())),
                              {0.448, 0.01, 0.06}});
    }
    return primitive;
}

int add(Model& model, const std::string& name, int parent, const Vec3& translation = Vec3::Zero()) {
    const int node = add_node(model, {.name = name, .rest = {translation}}, parent);
    if (parent < 0) model.scenes.front().roots.push_back(node);
    return node;
}

Mesh& give_mesh(Model& model, int node, Primitive primitive) {
    model.nodes[node].mesh = static_cast<int>(model.meshes.size());
    return model.meshes.emplace_back("", std::vector{std::move(primitive)});
}

void add_tail(Model& model, int hull) {
    const int root = add(model, "Tail", hull, {0, 0.5, -1});
    const int tip = add(model, "TailTip", root, {0, 0, -0.5});
    Primitive tail = block({0, 0.5, -1.5}, {0.05, 0.05, 0.5});
    Attribute joints{{.width = 4, .storage = Storage::uint8}, "JOINTS_0"};
    Attribute weights{{.width = 4}, "WEIGHTS_0"};
    for (std::size_t v = 0; v < tail.vertex_count(); ++v) {
        joints.values.insert(joints.values.end(), {tail.positions().at(v)[2] < -1.5F ? 1.0F : 0.0F, 0, 0, 0});
        weights.values.insert(weights.values.end(), {1, 0, 0, 0});
    }
    tail.attributes = {joints, tail.positions(), weights};
    const int holder = add(model, "tail", -1);
    give_mesh(model, holder, tail);
    model.nodes[holder].skin = 0;
    const WorldPose rest = rest_world_pose(model);
    model.skins.push_back({"", {root, tip}, {rest.world[root].inverse(), rest.world[tip].inverse()}});
    model.clips.push_back(
        {"Sway", {{tip, Channel::translation, Interpolation::linear, {0, 1}, {3, {0, 0, -0.5F, 0.2F, 0, -0.5F}}}}});
}

void add_flag(Model& model) {
    Primitive flag = block({0.8, 1.2, 0}, {0.2, 0.1, 0.01});
    Attribute ripple{{3, std::vector<float>(3 * flag.vertex_count())}, "POSITION"};
    ripple.at(1)[2] = 0.1F;
    flag.morphs.push_back({ripple});
    Mesh& mesh = give_mesh(model, add(model, "flag", -1), flag);
    mesh.morph_names = {"Ripple"};
    mesh.carried.extras = R"({"targetNames":["Ripple"]})";
}

}  // namespace

Model make_sample_model() {
    Model model{.materials = {{.name = "paint"}},
                .scenes = {{}},
                .scene = 0,
                .cameras = {R"({"type":"perspective","perspective":{"yfov":1,"znear":0.1}})"},
                .copyright = "The Shipshape contributors",
                .carried = {.extensions = R"({"KHR_lights_punctual":{"lights":[{"type":"point"}]}})"}};
    const int hull = add(model, "hull", -1);
    give_mesh(model, hull, block({0, 0.5, 0}, {0.5, 0.5, 1})).primitives.front().material = 0;
    const int rotor = add(model, "rotor_top", add(model, "mast", hull, {0, 1, 0}), {0, 1.2, 0});
    give_mesh(model, add(model, "geo_rotor_top", rotor), blades());
    const int arm = add(model, "arm_throw", hull, {0, 1, 0.8});
    give_mesh(model, add(model, "geo_arm_throw", arm), block({0, 0.5, 0}, {0.02, 0.5, 0.02}));
    add_tail(model, hull);
    add_flag(model);
    model.nodes[add(model, "camera", hull)].camera = 0;
    model.nodes[add(model, "lamp", hull)].carried.extensions = R"({"KHR_lights_punctual":{"light":0}})";
    model.nodes[add(model, "hatch", hull)].carried.extras = R"({"opens":true})";
    add(model, "marker", hull);
    add(model, "muzzle", hull, {0, 0.5, 1});
    return model;
}

Blob four_colors(int seed) {
    constexpr int side = 16;
    Pixels pixels = blank_pixels(side, side);
    for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
        const std::size_t quarter = (i / 4 % side * 2 / side) + (2 * (i / 4 / side * 2 / side)) + seed;
        pixels.rgba[i] = i % 4 == 3 || quarter % 4 == 3 || i % 4 == quarter % 4 ? 255 : 40;
    }
    return Blob(encode_png(pixels));
}

void decorate_hull(Model& model) {
    model.images.push_back({.bytes = four_colors(0)});
    model.textures.push_back({0});
    model.materials.front().metallic = 0;
    model.materials.front().slots.push_back(make_slot(SlotKind::base_color, 0));
    model.materials.push_back({.name = "glass", .base_color = {0, 0, 0.05, 1}, .metallic = 0});
    std::vector<Primitive>& hull = mesh_of(model, "hull").primitives;
    const Attribute positions = hull.front().positions();
    Attribute normals{{3}, "NORMAL"};
    Attribute uvs{{2}, "TEXCOORD_0"};
    for (std::size_t v = 0; v < positions.count(); ++v) {
        const Vec3 place = positions.vec3(v);
        for (const double value : Vec3((place - Vec3(0, 0.5, 0)).normalized()))
            normals.values.push_back(static_cast<float>(value));
        uvs.values.insert(uvs.values.end(), {static_cast<float>((place.z() + 1) / 2), static_cast<float>(place.y())});
    }
    hull.front().attributes = {normals, positions, uvs};
    // It stands out by less than the shape may be off.
    hull.emplace_back(block({0, 0.75, 0.5}, {0.503, 0.05, 0.05})).material = 1;
}

int index_of(const Model& model, const std::string& name) {
    return static_cast<int>(std::ranges::find(model.nodes, name, &Node::name) - model.nodes.begin());
}

Node& node_of(Model& model, const std::string& name) {
    return model.nodes.at(index_of(model, name));
}

Mesh& mesh_of(Model& model, const std::string& name) {
    return model.meshes.at(node_of(model, name).mesh);
}

void reparent(Model& model, const std::string& name, const std::string& parent) {
    const int node = index_of(model, name);
    const int holder = index_of(model, parent);
    const WorldPose rest = rest_world_pose(model);
    std::erase(model.nodes[std::exchange(model.nodes[node].parent, holder)].children, node);
    model.nodes[holder].children.push_back(node);
    set_rest(model, node, rest.world[holder].inverse() * rest.world[node]);
}

void prune_last(Model& model) {
    std::erase(model.nodes[model.nodes.back().parent].children, std::ssize(model.nodes) - 1);
    model.nodes.pop_back();
}

void shift(Mesh& mesh, const Vec3& offset) {
    Attribute& positions = *find(mesh.primitives.front().attributes, "POSITION");
    for (std::size_t i = 0; i < positions.values.size(); ++i)
        positions.values[i] += static_cast<float>(offset[static_cast<int>(i % 3)]);
}

}  // namespace shipshape::selftest
