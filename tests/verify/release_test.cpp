#include <gmock/gmock.h>

#include "support/models.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A release of one rigged unit, which passes until a test spoils it.
class SpoiltRelease : public testing::Test {
protected:
    void SetUp() override {
        workspace.put("worm.glb", worm());
        workspace.build();
        ASSERT_THAT(failures(), IsEmpty());
        listed = workspace.manifest().assets.at("worm");
    }

    [[nodiscard]] std::vector<std::string> failures(bool deep = false) const {
        return failed_rules(workspace.verify(deep));
    }

    void relist() const { write_file(workspace.out / manifest_name, bytes_of(write_manifest({{{"worm", listed}}}))); }

    Workspace workspace;
    ManifestAsset listed;
};

TEST_F(SpoiltRelease, AChangedSourceMakesItStale) {
    Model model = worm();
    model.copyright = "Someone";
    workspace.put("worm.glb", model);
    EXPECT_THAT(failures(), ElementsAre("stale"));
}

TEST_F(SpoiltRelease, AnOldLodUnderANewManifestIsStale) {
    const Blob old_lod = read_file(workspace.out / listed.models[0].path);
    const ManifestLod old_listing = listed.models[0];
    Model model = worm();
    model.clips[0].tracks[0].times_s[1] = 0.4F;
    workspace.put("worm.glb", model);
    workspace.build();
    listed = workspace.manifest().assets.at("worm");
    listed.models[0] = old_listing;
    write_file(workspace.out / old_listing.path, old_lod.view());
    relist();
    EXPECT_THAT(failures(), ElementsAre("stale"));
}

TEST_F(SpoiltRelease, EachKindOfFileIsMissedAndEachChangedByteSeen) {
    for (const std::string& name : {listed.models[2].path, listed.animations, listed.sidecar}) {
        const Path path = workspace.out / name;
        const Blob whole = read_file(path);
        std::filesystem::remove(path);
        EXPECT_THAT(failures(), ElementsAre("file-missing")) << name;
        Bytes damaged(whole.view().begin(), whole.view().end());
        damaged[damaged.size() - 9] ^= 1U;
        write_file(path, damaged);
        EXPECT_THAT(failures(true), Contains("hash-differs")) << name;
        write_file(path, whole.view());
    }
}

TEST_F(SpoiltRelease, TheManifestMustGiveTrueSizes) {
    ++listed.models[0].bytes;
    ++listed.models[1].triangles;
    relist();
    EXPECT_THAT(failures(), ElementsAre("manifest-wrong", "manifest-wrong"));
}

TEST_F(SpoiltRelease, ASidecarThatPointsAtAnotherNodeFails) {
    Json sidecar = workspace.sidecar("worm");
    sidecar["sockets"]["hand_r"]["node"] = 0;
    const std::string text = sidecar.dump();
    listed.sidecar = hashed_name("worm", bytes_of(text), "json");
    write_file(workspace.out / listed.sidecar, bytes_of(text));
    relist();
    EXPECT_THAT(failures(), ElementsAre("sidecar-wrong"));
}

TEST_F(SpoiltRelease, ASidecarThatFilesAClipWhichTheSourceLacksFails) {
    Json sidecar = workspace.sidecar("worm");
    sidecar["clips"]["death"] = sidecar["clips"]["walk"];
    const std::string text = sidecar.dump();
    listed.sidecar = hashed_name("worm", bytes_of(text), "json");
    write_file(workspace.out / listed.sidecar, bytes_of(text));
    relist();
    EXPECT_THAT(failures(), ElementsAre("sidecar-wrong"));
}

TEST_F(SpoiltRelease, ASourceThatWasNeverBuiltIsMissed) {
    workspace.put("worm2.glb", worm());
    EXPECT_THAT(failures(), ElementsAre("asset-missing"));
}

/// `spoil(model, 1)` must fail a deep verify with this rule and message, and a hundredth of it must pass.
void expect_caught(const Model& source, const std::function<void(Model&, float amount)>& spoil, const std::string& rule,
                   const std::string& message) {
    const Workspace workspace;
    const auto judge = [&](float amount) {
        Model copy = source;
        spoil(copy, amount);
        return verify({.source = workspace.put("a/source.glb", source),
                       .shipped = workspace.put("b/copy.glb", copy).string(),
                       .deep = true});
    };
    EXPECT_THAT(failed_rules(judge(0.01F)), IsEmpty());
    const VerifyReport report = judge(1);
    ASSERT_THAT(failed_rules(report), Contains(rule));
    EXPECT_THAT(to_json(report), HasSubstr(message));
}

Attribute& stream_of(Model& model, const char* name) {
    return *find(model.meshes.back().primitives[0].attributes, name);
}

TEST(DeepVerify, CatchesOneDentAtRest) {
    Model source = worm();
    source.clips.clear();
    expect_caught(
        source, [](Model& copy, float amount) { stream_of(copy, "POSITION").at(35)[2] -= 0.05F * amount; },
        "surface-off", "at rest");
}

TEST(DeepVerify, CatchesAWeightThatShowsOnlyInAClip) {
    expect_caught(
        worm(),
        [](Model& copy, float amount) {
            const std::span<float> weights = stream_of(copy, "WEIGHTS_0").at(20 * 17);
            weights[0] = 0.2F * amount;
            weights[1] = 1 - weights[0];
        },
        "surface-off", "in Walk");
}

TEST(DeepVerify, CatchesAMorphThatFallsShort) {
    Model source;
    Primitive cube = box(Vec3::Zero(), Vec3::Ones());
    cube.morphs = {{cube.positions()}};
    add_mesh(source, "cube", cube);
    expect_caught(
        source,
        [](Model& copy, float amount) {
            for (float& offset : copy.meshes[0].primitives[0].morphs[0][0].values) offset *= 1 - 0.2F * amount;
        },
        "surface-off", "with morph target 0");
}

TEST(DeepVerify, CatchesAPivotThatShowsOnlyWhenItsPartMoves) {
    Model source;
    add_mesh(source, "geo_rotor", box(Vec3::Zero(), {2, 0.1, 0.2}), add_empty(source, "rotor"));
    expect_caught(
        source,
        [](Model& copy, float amount) {
            copy.nodes[0].rest.translation.x() += 0.015 * amount;
            copy.nodes[1].rest.translation.x() -= 0.015 * amount;
        },
        "surface-off", "with rotor moved");
}

TEST(DeepVerify, CatchesAKeyThatIsADegreeOff) {
    expect_caught(
        worm(),
        [](Model& copy, float amount) {
            copy.clips[1].tracks[0] = turning(1, Vec3::UnitX(), {0, 40, 80 + amount, 40, 0});
        },
        "motion-off", "at 0.50 s");
}

TEST(DeepVerify, CatchesAStepThatCameOutSmooth) {
    Model source = worm();
    source.clips[1].tracks[0].interpolation = Interpolation::step;
    expect_caught(
        source,
        [](Model& copy, float amount) {
            if (amount == 1) copy.clips[1].tracks[0].interpolation = Interpolation::linear;
        },
        "motion-off", "Walk");
}

}  // namespace
}  // namespace shipshape::test
