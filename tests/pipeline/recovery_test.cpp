#include <fstream>

#include <gmock/gmock.h>

#include "support/document.h"
#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<std::string> build_command{"build", "src", "-o", "out", "--textures", "core"};

/// Each `version` gives every asset other bytes.
void put_library(const Workspace& space, int version) {
    for (int i = 0; i < 4; ++i) {
        Model model = painted(catapult(), small_png());
        model.nodes[0].rest.translation.x() = i + (0.01 * version);
        space.put("unit" + std::to_string(i) + ".glb", model);
    }
}

void expect_whole_release(const Workspace& space) {
    const Manifest manifest = space.manifest();
    EXPECT_EQ(manifest.assets.size(), 4);
    for (const auto& [id, asset] : manifest.assets) {
        for (const std::string& path : files_of(asset))
            EXPECT_TRUE(name_matches(path, read_file(space.out / path).view())) << path;
    }
}

std::ptrdiff_t entries_in(const Path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

class Recovery : public testing::Test {
protected:
    void SetUp() override {
        put_library(space, 0);
        ASSERT_EQ(run(space, build_command).status, 0);
        first = space.manifest();
    }

    Workspace space;
    Manifest first;
};

TEST_F(Recovery, AFailedAssetKeepsItsEntryAndTheStatusSaysSo) {
    put_library(space, 1);
    space.put("unit2.glb", "");
    EXPECT_EQ(run(space, build_command).status, 2);
    EXPECT_EQ(files_of(space.manifest().assets.at("unit2")), files_of(first.assets.at("unit2")));
    EXPECT_NE(files_of(space.manifest().assets.at("unit1")), files_of(first.assets.at("unit1")));
    expect_whole_release(space);
}

TEST_F(Recovery, AnEmptiedSourceFolderLeavesTheRelease) {
    fs::remove_all(space.src);
    fs::create_directory(space.src);
    EXPECT_EQ(run(space, build_command).status, 2);
    expect_whole_release(space);
}

TEST_F(Recovery, ARemovedSourceIsDroppedWithAWarning) {
    fs::remove(space.src / "unit3.glb");
    const Outcome outcome = run(space, build_command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("unit3"));
    EXPECT_FALSE(space.manifest().assets.contains("unit3"));
}

TEST_F(Recovery, ABuildKilledAfterAnyFileLeavesAWholeRelease) {
    const std::ptrdiff_t files = entries_in(space.out);
    for (int written = 0; written <= files; ++written) {
        put_library(space, written + 1);
        const std::ptrdiff_t before = entries_in(space.out);
        Program program(space, build_command);
        program.wait_until([&](const Outcome&) { return entries_in(space.out) >= before + written; });
        program.kill();
        expect_whole_release(space);
    }
    EXPECT_EQ(run(space, build_command).status, 0);
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST_F(Recovery, AFullDiskLeavesAWholeReleaseAndNoScraps) {
    put_library(space, 1);
    for (const std::uint64_t room : {0, 500, 2000}) {
        const Outcome outcome = run(space, build_command, {.file_bytes = room});
        EXPECT_EQ(outcome.status, 2) << outcome;
        EXPECT_THAT(outcome.err, HasSubstr("free some disk space"));
        EXPECT_EQ(write_manifest(space.manifest()), write_manifest(first));
        expect_whole_release(space);
    }
    for (const auto& [path, hash] : hashes_under(space.root)) EXPECT_FALSE(path.ends_with(".partial")) << path;
}

TEST_F(Recovery, ADiskThatFillsAtTheManifestLeavesTheOldOne) {
    put_library(space, 1);
    ASSERT_EQ(run(space, build_command).status, 0);
    put_library(space, 0);
    const std::string before = write_manifest(space.manifest());
    const Outcome outcome = run(space, build_command, {.file_bytes = 100});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("manifest.json: cannot be written"));
    EXPECT_EQ(write_manifest(space.manifest()), before);
}

TEST_F(Recovery, BuildsAtOnceShareACacheAndAnOutput) {
    put_library(space, 1);
    Program one(space, build_command);
    Program other(space, build_command);
    Program elsewhere(space, {"build", "src", "-o", "elsewhere", "--textures", "core"});
    for (Program* program : {&one, &other, &elsewhere}) EXPECT_EQ(program->finish().status, 0);
    EXPECT_THAT(hashes_under(space.out), testing::IsSupersetOf(hashes_under(space.root / "elsewhere")));
    EXPECT_THAT(run(space, build_command).out, HasSubstr("4 unchanged"));
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST_F(Recovery, DamagedCacheEntriesAreRebuilt) {
    const auto release = hashes_under(space.out);
    const std::vector<std::function<void(std::string&)>> damages{
        [](std::string& entry) { entry.clear(); }, [](std::string& entry) { entry.pop_back(); },
        [](std::string& entry) { entry.back() = static_cast<char>(~entry.back()); }};
    for (const auto& damage : damages) {
        for (const auto& [path, hash] : hashes_under(space.root / "cache")) {
            std::string entry(text_of(read_file(space.root / "cache" / path).view()));
            damage(entry);
            std::ofstream(space.root / "cache" / path, std::ios::binary) << entry;
        }
        fs::remove_all(space.out);
        EXPECT_THAT(run(space, build_command).out, HasSubstr("0 unchanged"));
        EXPECT_EQ(hashes_under(space.out), release);
        EXPECT_THAT(run(space, build_command).out, HasSubstr("4 unchanged"));
    }
}

TEST_F(Recovery, DamagedAndMissingOutputsAreRestored) {
    const auto release = hashes_under(space.out);
    fs::resize_file(space.out / first.assets.at("unit0").models[0].path, 100);
    fs::remove(space.out / first.assets.at("unit1").sidecar);
    EXPECT_EQ(run(space, build_command).status, 0);
    EXPECT_EQ(hashes_under(space.out), release);
}

TEST_F(Recovery, LeftoverPartialFilesDoNoHarm) {
    for (const Path& folder : {space.src, space.out, space.root / "cache/shipshape"})
        std::ofstream(folder / ".0123456789abcdef.partial") << "glTF";
    put_library(space, 1);
    EXPECT_EQ(run(space, build_command).status, 0);
    EXPECT_EQ(run(space, {"verify", "src", "out"}).status, 0);
}

TEST_F(Recovery, AnUnwritableCacheOnlyWarns) {
    const Outcome outcome = run(space, {"build", "src", "-o", "out", "--cache", "src/unit0.glb/cache"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the cache cannot be written"));
}

TEST_F(Recovery, AnotherProgramsManifestIsNotReplaced) {
    const std::string theirs = R"({"name": "My web app"})";
    std::ofstream(space.out / manifest_name) << theirs;
    EXPECT_EQ(run(space, build_command).status, 2);
    EXPECT_TRUE(file_holds(space.out / manifest_name, bytes_of(theirs)));
}

}  // namespace
}  // namespace shipshape::test
