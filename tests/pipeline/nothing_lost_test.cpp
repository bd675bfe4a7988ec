#include <gmock/gmock.h>

#include "base/folders.h"
#include "gltf/read.h"
#include "shipshape/merge.h"
#include "shipshape/package.h"
#include "shipshape/trim.h"
#include "support/figures.h"
#include "support/models.h"
#include "support/program.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Model crate(double size_m) {
    Model model = worm();
    model.nodes[0].rest.scale *= size_m;
    return model;
}

auto has_rule(const char* rule) {
    return Contains(testing::Field(&Problem::rule, rule));
}

/// Builds, and runs `meanwhile` once, after the assets' files are in place and before the manifest is.
BuildReport build_around(BuildOptions options, std::function<void()> meanwhile) {
    options.on_progress = [&](std::size_t done, std::size_t total) {
        if (done == total && meanwhile) std::exchange(meanwhile, nullptr)();
    };
    return build(options);
}

TEST(Overlap, TrimDuringABuildThatReusesOldFilesLeavesItWhole) {
    const Workspace w;
    for (const double size_m : {1.0, 2.0}) {
        w.put("crate.glb", crate(size_m));
        w.build();
    }
    w.put("crate.glb", crate(1));
    TrimReport trimmed;
    EXPECT_THAT(build_around(w.build_options(), [&] { trimmed = trim({.built = w.out}); }).errors, IsEmpty());
    EXPECT_FALSE(trimmed.deleted.empty());
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
}

TEST(Overlap, AnOlderBuildThatEndsLastDoesNotBringBackAnOlderSource) {
    const Workspace w;
    w.put("crate.glb", crate(1));
    w.build();
    w.put("crate.glb", crate(2));
    build_around(w.build_options(), [&] {
        w.put("crate.glb", crate(1));
        EXPECT_EQ(run(w, {"build", "src", "-o", "out"}).status, 0);
    });
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
}

TEST(Overlap, AnOlderBuildThatEndsLastLeavesTheNewerFlags) {
    const Workspace w;
    w.put("crate.glb", crate(1));
    const BuildReport older =
        build_around(w.build_options(), [&] { run(w, {"build", "src", "-o", "out", "--tiers", "256"}); });
    EXPECT_THAT(older.warnings, has_rule("superseded"));
    EXPECT_THAT(w.manifest().assets.at("crate").models, ElementsAre(testing::Field(&ManifestLod::tier, 256)));
}

TEST(Links, AFolderThatIsNotMountedKeepsItsEntriesAndFailsTheBuild) {
    const Workspace w;
    w.put("crate.glb", crate(1));
    w.put("../share/barrel.glb", crate(2));
    for (const char* name : {"props", "props.v2"}) fs::create_directory_symlink(w.root / "share", w.src / name);
    w.build();
    fs::rename(w.root / "share", w.root / "gone");
    fs::create_symlink(w.root / "absent", w.src / "notes.txt");
    const Outcome outcome = run(w, {"build", "src", "-o", "out", "--json"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.json()["errors"].size(), 2);
    EXPECT_EQ(w.manifest().assets.size(), 3);
    EXPECT_THAT(trim({.built = w.out}).deleted, IsEmpty());
}

TEST(Links, AnEditGoesThroughALinkedDocument) {
    const Workspace w;
    package_import({.package = w.src / "mill", .model = w.put("../mill.glb", crate(1))});
    fs::rename(w.src / "mill/object.json", w.root / "shared.json");
    fs::create_symlink(w.root / "shared.json", w.src / "mill/object.json");
    package_part(w.src / "mill", "", {.name = "Old mill"});
    EXPECT_TRUE(fs::is_symlink(w.src / "mill/object.json"));
    EXPECT_EQ(parse_json(read_file(w.root / "shared.json").view())["name"], "Old mill");
}

TEST(Merge, AFullDiskChangesNeitherFile) {
    const Workspace w;
    const auto merge_with = [&](const char* clip, const Surroundings& surroundings) {
        Model model = figure();
        add_mesh(model, "helmet", ball({0, 2, 0}, 0.1, 32));
        model.clips.push_back(stride(model, clip, 0.8, false));
        w.put("knight.glb", model);
        return run(w, {"merge", "--src", "src", "-o", "unit"}, surroundings).status;
    };
    ASSERT_EQ(merge_with("Walk", {}), 0);
    const auto before = hashes_under(w.root / "unit");
    const std::uint64_t clips_bytes = fs::file_size(w.root / "unit/animations.glb");
    ASSERT_GT(fs::file_size(w.root / "unit/character.glb"), clips_bytes + 1000);
    EXPECT_EQ(merge_with("Idle", {.file_bytes = clips_bytes + 1000}), 2);
    EXPECT_EQ(hashes_under(w.root / "unit"), before);
}

TEST(Merge, APairThatWasCutShortIsRefusedUntilItIsMergedAgain) {
    const Workspace w;
    Model model = figure();
    model.clips.push_back(stride(model, "Walk", 0.8, false));
    const MergeOptions options{.source = w.put("../knight.glb", model), .output = w.src / "knight"};
    merge(options);
    w.build();
    // The second of the two renames fails.
    MergeOptions forced = options;
    forced.overwrite = true;
    fs::rename(w.src / "knight/character.glb", w.root / "old.glb");
    w.put("knight/character.glb/in-the-way", "");
    EXPECT_THROW(merge(forced), Error);
    fs::remove_all(w.src / "knight/character.glb");
    fs::rename(w.root / "old.glb", w.src / "knight/character.glb");
    EXPECT_THAT(failed_rules(w.verify()), ElementsAre("unfinished-merge"));
    merge(options);
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
}

TEST(Import, AsksBeforeItReplacesOrHidesAModelAndNeverEnclosesAPackage) {
    const Workspace w;
    const Path model = w.put("../new.glb", crate(2));
    w.put("tank/model.glb", crate(1));
    w.put("aircraft/jet.glb", crate(1));
    package_import({.package = w.src / "town/gate", .model = model});
    const auto before = hashes_under(w.src);
    const auto import_as = [&](const char* name) {
        return [&, name] { package_import({.package = w.src / name, .model = model}); };
    };
    EXPECT_THAT(import_as("tank"), ThrowsMessage<Error>(HasSubstr("would be replaced")));
    EXPECT_THAT(import_as("aircraft"), ThrowsMessage<Error>(HasSubstr("jet.glb")));
    EXPECT_THAT(import_as("town"), ThrowsMessage<Error>(HasSubstr("gate/object.json")));
    EXPECT_EQ(hashes_under(w.src), before);
}

TEST(Edit, OneMadeOnAnOlderVersionIsRefusedAndNumbersKeepTheirDigits) {
    const Workspace w;
    const Path mill = w.src / "mill";
    const std::string first = package_import({.package = mill, .model = w.put("../mill.glb", crate(1))}).version;
    const PackageEdit edit{.fields = {{"id", "76561198012345677"}, {"long", "123456789012345678901234567890"}},
                           .version = first};
    const std::string second = package_part(mill, "", edit).version;
    EXPECT_EQ(second, package_show(mill).version);
    EXPECT_THAT([&] { package_part(mill, "", {.name = "late", .version = first}); },
                ThrowsMessage<Error>(HasSubstr("changed elsewhere")));
    EXPECT_EQ(from_json_text(package_show(mill).document)["fields"].dump(),
              R"({"id":76561198012345677,"long":"123456789012345678901234567890"})");
}

TEST(Messages, SayWhatIsReallyWrong) {
    const Workspace w;
    w.put("crate\xEF\xBF\xBF.glb", crate(1));
    w.put("Shipshape.json", "{}");
    EXPECT_THAT(w.build().warnings, has_rule("misnamed-settings"));
    EXPECT_THAT(to_junit(w.verify(false)), testing::AllOf(HasSubstr("crate"), testing::Not(HasSubstr("\xEF\xBF\xBF"))));
    for (const char* text : {R"({"tiers": [512,]})", R"({"skip": false,})", R"({"skip": false "tiers": [512]})"}) {
        w.put("shipshape.json", text);
        EXPECT_THAT(run(w, {"build", "src", "-o", "out"}).err, HasSubstr("the comma")) << text;
    }
    w.put("shipshape.json", "{}");
    for (const char* text : {"", R"({"format": "shipsh)"}) {
        write_file(w.out / manifest_name, bytes_of(std::string_view(text)));
        EXPECT_THAT(run(w, {"build", "src", "-o", "out"}).err, HasSubstr("fix: delete it, and build again"));
    }
}

}  // namespace
}  // namespace shipshape::test
