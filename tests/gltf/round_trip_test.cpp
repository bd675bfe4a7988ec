#include <numeric>

#include <gmock/gmock.h>

#include "gltf/glb.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

Model read_back(const Bytes& glb) {
    return read_model(open_gltf(Blob(glb))).model;
}

Model worm_with_everything() {
    Model model = worm();
    Primitive& tube = model.meshes[0].primitives[0];
    paint_vertices(tube, "_HEAT", [](const Vec3& at) { return std::vector{at.y() / 3}; });
    tube.morphs = {{tube.positions()}, {tube.positions()}};
    model.meshes[0].weights = {0.1F, 0};
    model.clips[0].tracks.push_back({3, Channel::weights, Interpolation::cubic, {0.1F}, {2, {1, 2, 3, 4, 5, 6}}});
    model.clips[1].tracks[0].interpolation = Interpolation::step;
    model.nodes[1].rest = {{0.1, 1e-9, 1e9}, Quat(0.6, 0, 0.8, 0), {-1, 2, 1.0 / 3}};
    return model;
}

TEST(RoundTrip, EveryNumberComesBackExactlyWithOrWithoutCompression) {
    const Model model = worm_with_everything();
    for (const Compression compression : {Compression::none, Compression::meshopt}) {
        const Model copy = read_back(write_glb(model, compression));
        const std::vector<const Attribute*> before = all_streams(model.meshes[0].primitives[0]);
        const std::vector<const Attribute*> after = all_streams(copy.meshes[0].primitives[0]);
        ASSERT_EQ(after.size(), before.size());
        for (std::size_t i = 0; i < before.size(); ++i)
            EXPECT_EQ(after[i]->values, before[i]->values) << before[i]->name;
        for (std::size_t i = 0; i < 4; ++i) {
            const Track& was = model.clips[i / 2].tracks[i % 2];
            const Track& is = copy.clips[i / 2].tracks[i % 2];
            EXPECT_EQ(std::tie(is.node, is.channel, is.interpolation, is.times_s, is.keys.width, is.keys.values),
                      std::tie(was.node, was.channel, was.interpolation, was.times_s, was.keys.width, was.keys.values));
        }
        EXPECT_EQ(drawn(copy).points, drawn(model).points);
    }
}

TEST(RoundTrip, WritingWhatWasReadGivesTheSameBytes) {
    const Bytes glb = write_glb(worm_with_everything());
    const Bytes again = write_glb(read_back(glb));
    EXPECT_TRUE(again == glb) << Json::diff(document_of(Blob(glb)), document_of(Blob(again)));
}

TEST(RoundTrip, IndicesPastSixteenBitsSurvive) {
    for (const std::uint32_t count : {65535, 65536, 65537}) {
        Primitive primitive{.topology = Topology::points, .indices = std::vector<std::uint32_t>(count)};
        std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
        set_attribute(primitive.attributes, "POSITION", 3, std::vector<float>(3 * count));
        const Bytes glb = write_glb(model_of(primitive), Compression::meshopt);
        EXPECT_EQ(read_back(glb).meshes[0].primitives[0].indices, primitive.indices);
    }
}

TEST(RoundTrip, TheJsonAloneGivesNodesTrianglesAndDurations) {
    const LoadedModel outline = read_outline(split_glb(Blob(write_glb(worm(), Compression::meshopt))).json.view());
    EXPECT_EQ(outline.triangles, 2 * 16 * 24);
    EXPECT_EQ(outline.model.nodes[2].parent, 1);
    EXPECT_EQ(duration_s(outline.model.clips[0]), 2);
}

}  // namespace
}  // namespace shipshape::test
