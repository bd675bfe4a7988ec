#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include "gltf/glb.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

/// A file of one mesh, put together without our writer.
struct RawFile {
    Json document = Json::parse(R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
                                    "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})");
    Bytes binary;

    Json& primitive() { return document["meshes"][0]["primitives"][0]; }

    Json store(ByteView bytes) {
        const Json range{{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}};
        append(binary, bytes);
        binary.resize((binary.size() + 3) / 4 * 4);
        document["buffers"][0]["byteLength"] = binary.size();
        return range;
    }

    Json& add_view(ByteView bytes) {
        Json view = store(bytes);
        return document["bufferViews"].emplace_back(std::move(view));
    }

    void add_accessor(const char* json) { document["accessors"].push_back(Json::parse(json)); }

    void require(const char* extension) {
        for (const char* list : {"extensionsUsed", "extensionsRequired"}) document[list].push_back(extension);
    }

    [[nodiscard]] Model best_lod() const { return Shipped(join_glb(document.dump(), binary)).lods[0]; }
};

/// In the order of a strip.
constexpr std::array<float, 12> square{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
constexpr const char* four_points = R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":4})";

RawFile square_in_mode(int mode) {
    RawFile file;
    file.add_view(bytes_of(square));
    file.add_accessor(four_points);
    file.primitive()["mode"] = mode;
    return file;
}

void expect_unit_square_facing_z(const Model& lod) {
    const Surface surface = drawn(lod);
    ASSERT_EQ(surface.triangles.size(), 2);
    for (const std::size_t i : {0, 1}) EXPECT_NEAR(surface.area_normal(i).z(), 1, 1e-3);
    EXPECT_LT(sampled_distance(surface, drawn(model_of(sheet(1, 1, [](double u, double v) { return Vec3(u, v, 0); })))),
              1e-3);
}

TEST(AwkwardEncodings, AStripKeepsItsWinding) {
    expect_unit_square_facing_z(square_in_mode(5).best_lod());
}

TEST(AwkwardEncodings, AFanOfByteIndicesKeepsItsWinding) {
    RawFile file = square_in_mode(6);
    file.add_view(Bytes{0, 1, 3, 2});
    file.add_accessor(R"({"bufferView":1,"componentType":5121,"type":"SCALAR","count":4})");
    file.primitive()["indices"] = 1;
    expect_unit_square_facing_z(file.best_lod());
}

TEST(AwkwardEncodings, LinesLoopsAndLineStripsKeepTheirLength) {
    constexpr double slant = std::numbers::sqrt2;
    for (const auto& [mode, expected] : {std::pair{1, 2.0}, {2, 2 + 2 * slant}, {3, 2 + slant}}) {
        const Primitive lines = square_in_mode(mode).best_lod().meshes[0].primitives[0];
        ASSERT_EQ(lines.topology, Topology::lines);
        double length = 0;
        for (std::size_t i = 0; i < lines.indices.size(); i += 2) {
            length += (lines.positions().vec3(lines.indices[i]) - lines.positions().vec3(lines.indices[i + 1])).norm();
        }
        EXPECT_NEAR(length, expected, 1e-3) << mode;
    }
}

TEST(AwkwardEncodings, PointsAndLinesBesideTrianglesSurviveEveryTier) {
    Model model = model_of(ball(Vec3::Zero(), 1, 8));
    for (const Topology topology : {Topology::points, Topology::lines}) {
        model.meshes[0].primitives.emplace_back(box({0, 2, 0}, Vec3::Ones())).topology = topology;
    }
    const Mesh mesh = Shipped(model).lods[3].meshes[0];
    EXPECT_LT(triangle_count(mesh), 128);
    EXPECT_EQ(mesh.primitives.at(1).topology, Topology::points);
    EXPECT_EQ(mesh.primitives.at(1).indices.size(), 36);
    EXPECT_EQ(mesh.primitives.at(2).indices.size(), 36);
}

TEST(AwkwardEncodings, ASparseAccessorWithNoBaseIsRead) {
    RawFile file;
    file.add_view(Bytes{1, 2, 3});
    file.add_view(bytes_of(std::span(square).subspan(3)));
    file.add_accessor(R"({"componentType":5126,"type":"VEC3","count":4,
        "sparse":{"count":3,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":1}}})");
    file.primitive()["mode"] = 5;
    expect_unit_square_facing_z(file.best_lod());
}

TEST(AwkwardEncodings, InterleavedQuantisedAttributesAreRead) {
    RawFile file;
    file.require("KHR_mesh_quantization");
    std::vector<std::uint16_t> vertices;
    for (const int corner : {0, 1, 2, 3}) {
        const auto x = static_cast<std::uint16_t>(corner % 2);
        const auto y = static_cast<std::uint16_t>(corner / 2);
        for (const int value : {65535 * x, 65535 * y, 100 + 1000 * x, 100 + 1000 * y, 0, 0}) vertices.push_back(value);
    }
    file.add_view(bytes_of(vertices))["byteStride"] = 12;
    file.add_accessor(R"({"bufferView":0,"byteOffset":4,"componentType":5123,"type":"VEC3","count":4})");
    file.add_accessor(R"({"bufferView":0,"componentType":5123,"normalized":true,"type":"VEC2","count":4})");
    file.primitive()["attributes"]["TEXCOORD_0"] = 1;
    file.primitive()["mode"] = 5;
    file.document["nodes"][0].update({{"scale", {0.001, 0.001, 0.001}}, {"translation", {-0.1, -0.1, 0}}});
    const Model lod = file.best_lod();
    expect_unit_square_facing_z(lod);
    const Attribute& uvs = *find(lod.meshes[0].primitives[0].attributes, "TEXCOORD_0");
    for (std::size_t v = 0; v < 4; ++v) EXPECT_NEAR(uvs.at(v)[0], drawn(lod).points[v].x(), 1e-3);
}

TEST(AwkwardEncodings, DracoInputIsRead) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), square.data(), &square[3], &square[6]);
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(1), &square[6], &square[3], &square[9]);
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    RawFile file;
    file.require("KHR_draco_mesh_compression");
    file.add_view(bytes_of(std::span(encoded.data(), encoded.size())));
    file.add_accessor(R"({"componentType":5126,"type":"VEC3","count":4})");
    file.add_accessor(R"({"componentType":5123,"type":"SCALAR","count":6})");
    file.primitive()["indices"] = 1;
    file.primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", 0},
                                                                    {"attributes", {{"POSITION", 0}}}};
    expect_unit_square_facing_z(file.best_lod());
}

TEST(AwkwardEncodings, MeshoptInputIsReadInBothVersionsOfItsCodec) {
    for (const auto& [version, extension] : {std::pair{0, "EXT_meshopt_compression"}, {1, "KHR_meshopt_compression"}}) {
        std::array<std::uint32_t, 12> filtered{};
        meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, square.data(), meshopt_EncodeExpSharedVector);
        Bytes encoded(meshopt_encodeVertexBufferBound(4, 12));
        encoded.resize(
            meshopt_encodeVertexBufferLevel(encoded.data(), encoded.size(), filtered.data(), 4, 12, 2, version));

        RawFile file;
        file.require(extension);
        Json stored = file.store(encoded);
        stored.update({{"byteStride", 12}, {"count", 4}, {"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}});
        file.document["buffers"].push_back({{"byteLength", 48}, {"extensions", {{extension, {{"fallback", true}}}}}});
        file.document["bufferViews"].push_back(
            {{"buffer", 1}, {"byteLength", 48}, {"extensions", {{extension, stored}}}});
        file.add_accessor(four_points);
        file.primitive()["mode"] = 5;
        expect_unit_square_facing_z(file.best_lod());
    }
}

}  // namespace
}  // namespace shipshape::test
