#include <gmock/gmock.h>

#include "base/error.h"
#include "support/models.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

Bytes copy_of(const Path& path) {
    const Blob bytes = read_file(path);
    return {bytes.view().begin(), bytes.view().end()};
}

TEST(BuildModel, GivesTheFilesThatBuildWrites) {
    Workspace space;
    space.put("catapult.glb", catapult());
    space.put("shipshape.json", R"({"tiers": [512]})");
    space.build();
    const BuiltModel built = build_model("catapult.glb",
                                         {{"catapult.glb", copy_of(space.src / "catapult.glb")},
                                          {"shipshape.json", copy_of(space.src / "shipshape.json")}},
                                         {.use_cache = false});
    EXPECT_EQ(built.files.size(), 3);
    for (const auto& [name, bytes] : built.files) EXPECT_EQ(bytes, copy_of(space.out / name)) << name;
    EXPECT_TRUE(built.files.contains(built.report.assets.at(0).rungs.at(0).path));
}

TEST(BuildModel, NamesABadFileAsTheCallerDidAndWritesNoneOutsideItsFolder) {
    const auto refusal_of = [](const std::string& name, const Files& files) {
        return attempt("", [&] { build_model(name, files, {.use_cache = false}); }).value_or(Problem());
    };
    EXPECT_EQ(refusal_of("units/empty.glb", {{"units/empty.glb", {}}}).file, "units/empty.glb");
    EXPECT_EQ(refusal_of("a.glb", {}).message, "it is not among the sources");
    EXPECT_EQ(refusal_of("a.glb", {{"a.glb", {}}, {"../a.bin", {}}}).file, "../a.bin");
}

}  // namespace
}  // namespace shipshape::test
