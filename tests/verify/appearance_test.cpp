#include <gmock/gmock.h>

#include "support/pictures.h"
#include "support/program.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

TEST(AppearanceOfAnotherToolsCopy, IsAWarningThatStrictFailsAndDiffDraws) {
    const Workspace space;
    Model model = model_of(ball(Vec3::Zero(), 1, 12));
    model.meshes[0].primitives[0].material = add_material(model, "paint", palette_picture(32, 32, 2, 2));
    space.put("source.glb", model);
    std::vector<float>& uvs = find(model.meshes[0].primitives[0].attributes, "TEXCOORD_0")->values;
    for (std::size_t i = 1; i < uvs.size(); i += 2) uvs[i] = 1 - uvs[i];
    space.put("flipped.glb", model);

    const Outcome lenient = run(space, {"verify", "src/source.glb", "src/flipped.glb", "--deep"});
    EXPECT_EQ(lenient.status, 0);
    EXPECT_THAT(lenient.out + lenient.err, testing::HasSubstr("does not look like its source"));
    EXPECT_EQ(run(space, {"verify", "src/source.glb", "src/flipped.glb", "--deep", "--strict", "--diff", "d"}).status,
              1);
    const auto pictures = hashes_under(space.root / "d");
    ASSERT_EQ(pictures.size(), 1);
    const Pixels picture = decode_image(read_file(space.root / "d" / pictures.begin()->first).view());
    EXPECT_GT(picture.width, 2.5 * picture.height) << "source, copy and heat map";
    EXPECT_EQ(run(space, {"verify", "src/source.glb", "src/source.glb", "--deep", "--strict"}).status, 0);
}

}  // namespace
}  // namespace shipshape::test
