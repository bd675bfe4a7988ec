#include "support/shipped.h"

#include <numeric>
#include <stdexcept>

#include <gtest/gtest.h>

#include "geometry/bvh.h"
#include "gltf/glb.h"
#include "gltf/write.h"
#include "image/png.h"

namespace shipshape::test {
namespace {

double sampled_one_way(const Surface& from, const Surface& to) {
    if (to.triangles.empty()) return std::numeric_limits<double>::infinity();
    const Bvh index(to);
    double largest = 0;
    for (std::size_t triangle = 0; triangle < from.triangles.size(); ++triangle) {
        const auto [a, b, c] = from.corners(triangle);
        for (const Vec3& point : {a, b, c, Vec3((a + b + c) / 3)}) {
            largest = std::max(largest, index.nearest(point).distance);
        }
    }
    return largest;
}

}  // namespace

Shipped::Shipped(const Model& model, Target target) : Shipped(write_glb(model), target) {}

Shipped::Shipped(const Model& model, std::string_view settings) : Shipped(write_glb(model), Target::web, settings) {}

Shipped::Shipped(ByteView glb, Target target, std::string_view settings) {
    workspace.put("shipshape.json", settings);
    workspace.put("unit.glb", text_of(glb));
    BuildOptions options = workspace.build_options();
    options.target = target;
    options.use_cache = false;
    report = build(options);
    if (!report.errors.empty()) throw Error(report.errors.front());
    const VerifyReport verdicts = workspace.verify();
    EXPECT_TRUE(passed(verdicts)) << to_json(verdicts);
    const bool shares_clips = !workspace.manifest().assets.at("unit").animations.empty();
    const std::vector<Clip> shared = shares_clips ? workspace.animations("unit").clips : std::vector<Clip>();
    for (const int tier : {1024, 512, 256, 128}) {
        std::vector<Clip>& clips = lods.emplace_back(workspace.lod("unit", tier)).clips;
        clips.insert(clips.end(), shared.begin(), shared.end());
    }
}

Json Shipped::document() const {
    return document_of(read_file(workspace.out / report.assets.front().rungs.front().path));
}

std::string Shipped::warnings(const std::string& rule) const {
    std::string lines;
    for (const Problem& warning : report.warnings) {
        if (warning.rule == rule) lines += warning.message + "\n";
    }
    return lines;
}

Json document_of(const Blob& glb) {
    return parse_json(split_glb(glb).json.view());
}

Model model_of(Primitive primitive) {
    Model model;
    add_mesh(model, "thing", std::move(primitive));
    return model;
}

int add_material(Model& model, const std::string& name, const Pixels& pixels) {
    model.materials.push_back({.name = name, .metallic = 0});
    if (pixels.width > 0) {
        model.materials.back().slots.push_back(
            make_slot(SlotKind::base_color, static_cast<int>(model.textures.size())));
        model.textures.push_back({.image = static_cast<int>(model.images.size())});
        model.images.push_back({.bytes = Blob(encode_png(pixels))});
    }
    return static_cast<int>(model.materials.size()) - 1;
}

void add_map(Model& model, SlotKind kind, const Pixels& pixels) {
    model.materials[0].slots.push_back(make_slot(kind, static_cast<int>(model.textures.size())));
    model.textures.push_back({static_cast<int>(model.images.size())});
    model.images.push_back({.bytes = Blob(encode_png(pixels))});
}

void join(Primitive& primitive, const Primitive& more) {
    const auto first = static_cast<std::uint32_t>(primitive.vertex_count());
    for (const std::uint32_t index : more.indices) primitive.indices.push_back(first + index);
    for (Attribute& attribute : primitive.attributes) {
        const std::vector<float>& values = find(more.attributes, attribute.name)->values;
        attribute.values.insert(attribute.values.end(), values.begin(), values.end());
    }
}

Primitive unindexed(Primitive primitive) {
    keep_vertices(primitive, primitive.indices);
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    return primitive;
}

void paint_vertices(Primitive& primitive, const std::string& name,
                    const std::function<std::vector<double>(const Vec3&)>& value) {
    std::vector<float> values;
    for (std::size_t v = 0; v < primitive.vertex_count(); ++v) {
        for (const double number : value(primitive.positions().vec3(v))) values.push_back(static_cast<float>(number));
    }
    set_attribute(primitive.attributes, name, values.size() / primitive.vertex_count(), values);
}

WorldPose stance_in(const Model& model, std::size_t clip, double time_s) {
    Pose pose = rest_pose(model);
    play(model.clips.at(clip), time_s, pose);
    return resolve(model, pose);
}

Surface drawn(const Model& model, const WorldPose& world_pose, int node) {
    Surface surface;
    for (int holder = 0; holder < std::ssize(model.nodes); ++holder) {
        int above = holder;
        while (above != node && above >= 0) above = model.nodes[above].parent;
        if (above == node) append_node(surface, model, world_pose, holder);
    }
    return surface;
}

Surface drawn(const Model& model, int node) {
    return drawn(model, rest_world_pose(model), node);
}

double sampled_distance(const Surface& a, const Surface& b) {
    return std::max(sampled_one_way(a, b), sampled_one_way(b, a));
}

}  // namespace shipshape::test
