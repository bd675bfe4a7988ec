#include "fuzz/seeds.h"

#include "image/jpeg.h"
#include "image/webp.h"
#include "support/document.h"
#include "support/models.h"
#include "support/pictures.h"

namespace shipshape::test {
namespace {

Primitive small_ball() {
    return ball({0, 0.5, 0}, 0.5, 3);
}

Model machine() {
    Model model = catapult();
    model.meshes[0].primitives[0] = small_ball();
    const int rotor = add_mesh(model, "rotor_top", box({0, 0, 0}, {1, 0.1, 0.2}), 0, {0, 1.2, 0});
    model.nodes[rotor].rest.scale = {-1, 2, 1};
    model.nodes[rotor].carried.extras = R"({"shipshape":{"joint":{"kind":"hinge","axis":[0,1,0],"range":[0,90]}}})";
    model.clips.push_back({"Attack", {turning(0, Vec3::UnitY(), {0, 90, 180})}});
    return model;
}

Model rigged() {
    Model model = worm();
    Primitive& body = model.meshes[0].primitives[0] = ball({0, 1, 0}, 1, 3);
    std::vector<float> joints;
    std::vector<float> weights;
    for (std::size_t v = 0; v < body.vertex_count(); ++v) {
        const float upper = body.positions().at(v)[1] / 2;
        joints.insert(joints.end(), {0, 1, 2, 0});
        weights.insert(weights.end(), {1 - upper, upper / 2, upper / 2, 0});
    }
    set_attribute(body.attributes, "JOINTS_0", 4, joints);
    set_attribute(body.attributes, "WEIGHTS_0", 4, weights);
    find(body.attributes, "JOINTS_0")->storage = Storage::uint8;
    model.clips[0].tracks[0].interpolation = Interpolation::step;
    return model;
}

Model morphing() {
    Model model;
    Primitive face = small_ball();
    set_attribute(face.morphs.emplace_back(), "POSITION", 3, find(face.attributes, "NORMAL")->values);
    set_attribute(face.attributes, "COLOR_0", 3, face.positions().values);
    set_attribute(face.attributes, "_HEAT", 1, std::vector<float>(face.vertex_count(), 2));
    set_attribute(face.attributes, "TANGENT", 4, std::vector<float>(4 * face.vertex_count(), 1));
    add_mesh(model, "face", face);
    model.meshes[0].weights = {0.25};
    model.meshes[0].carried.extras = R"({"targetNames":["puff"]})";
    Track cubic = track(0, Channel::scale, {0, 1}, {0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 2, 1, 1, 0, 0, 0});
    cubic.interpolation = Interpolation::cubic;
    cubic.keys.width = 3;
    model.clips.push_back({"Idle", {track(0, Channel::weights, {0, 1, 2}, {0, 1, 0}), cubic}});
    return model;
}

Document instanced() {
    Model model;
    add_mesh(model, "stones", small_ball());
    set_attribute(model.nodes[0].instances, "TRANSLATION", 3, {0, 0, 0, 2, 0, 0});
    set_attribute(model.nodes[0].instances, "ROTATION", 4, {0, 0, 0, 1, 0, 1, 0, 0});
    set_attribute(model.nodes[0].instances, "SCALE", 3, {1, 1, 1, -1, 2, 1});
    Document document = document_of(model);
    document.json["nodes"][0]["children"] = {1};
    document.json["nodes"].push_back(
        {{"mesh", 0}, {"camera", 0}, {"matrix", {2, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 3, 0, 1}}});
    document.json["cameras"] = Json::parse(R"([{"type":"perspective","perspective":{"yfov":1,"znear":0.1}}])");
    return document;
}

/// Sparse storage, strips, lines, points, a texture transform and an animated pointer.
Document rare_features() {
    Model model = painted(machine(), small_png());
    Document document = document_of(model);
    Json& json = document.json;
    Json& pieces = json["meshes"][0]["primitives"];
    json["accessors"][pieces[0]["attributes"]["POSITION"].get<int>()]["sparse"] = {
        {"count", 2},
        {"indices", {{"bufferView", document.add_view(Bytes{3, 9})}, {"componentType", 5121}}},
        {"values", {{"bufferView", document.add_view(bytes_of(std::vector<float>{0, 1, 0, 1, 1, 0}))}}}};
    for (const int mode : {0, 2, 5}) pieces.push_back({{"attributes", pieces[0]["attributes"]}, {"mode", mode}});
    json["samplers"] = Json::parse(R"([{"magFilter":9728,"wrapS":33071}])");
    json["textures"][0]["sampler"] = 0;
    json["materials"][0].update(Json::parse(R"({"alphaMode":"MASK","alphaCutoff":0.4,
        "normalTexture":{"index":0,"texCoord":0,"extensions":{"KHR_texture_transform":{"scale":[2,2]}}},
        "extensions":{"KHR_materials_specular":{"specularTexture":{"index":0}}}})"));
    json["animations"][0]["channels"].push_back(Json::parse(R"({"sampler":0,"target":{"path":"pointer",
        "extensions":{"KHR_animation_pointer":{"pointer":"/materials/0/pbrMetallicRoughness/baseColorFactor"}}}})"));
    return document;
}

}  // namespace

void write_seeds(const Path& folder) {
    const Pixels picture = photo_picture(12, 8);
    const std::map<std::string, Document> seeds{
        {"machine", document_of(machine())},
        {"jpeg", document_of(painted(machine(), encode_jpeg(picture, {})))},
        {"webp", document_of(painted(morphing(), encode_webp(picture, {})))},
        {"rigged", document_of(rigged())},
        {"meshopt", document_of(rigged(), Compression::meshopt)},
        {"morphing", document_of(morphing())},
        {"instanced", instanced()},
        {"rare-features", rare_features()},
        {"draco-edgebreaker", draco_ball(true)},
        {"draco-sequential", draco_ball(false)},
    };
    for (const auto& [name, document] : seeds) {
        write_file(folder / (name + ".glb"), bytes_of(document.glb()));
        write_file(folder / (name + ".gltf"), bytes_of(document.gltf()));
    }
}

}  // namespace shipshape::test
