#include <regex>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "support/document.h"
#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

/// A model whose buffer is `data.bin` and whose texture is at `uri`.
Json loose_model(const std::string& uri) {
    Json json = document_of(painted(catapult(), small_png())).json;
    json["buffers"][0]["uri"] = "data.bin";
    json["images"][0] = {{"uri", uri}};
    json["materials"][0]["alphaCutoff"] = 1.0;
    return json;
}

void put_buffer(const Workspace& space, const std::string& name = "data.bin") {
    space.put(name, text_of(document_of(painted(catapult(), small_png())).binary));
}

std::string first_error(const Workspace& space) {
    BuildOptions options = space.build_options();
    options.textures = Textures::keep;
    const Problems errors = build(options).errors;
    return errors.empty() ? "" : errors.front().message;
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
    std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : ascii) wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return wide;
}

std::string with_keys_reversed(const Json& json) {
    OrderedJson reversed;
    for (auto member = json.rbegin(); member != json.rend(); ++member) reversed[member.key()] = member.value();
    return reversed.dump();
}

/// The same document as editors and scripts save it.
std::vector<std::string> savings_of(const Json& json) {
    const std::string indented = json.dump(2);
    return {json.dump(),
            "\xEF\xBB\xBF" + indented,
            std::regex_replace(indented, std::regex("\n"), "\r\n") + "\r\n\r\n",
            "// made by hand\n" + json.dump(1, '\t'),
            std::regex_replace(indented, std::regex(R"((\d)\.0(,?\n))"), "$1$2"),
            std::regex_replace(indented, std::regex(R"((: \d+)(,?\n))"), "$1.0$2"),
            std::regex_replace(indented, std::regex("/"), "\\/"),
            with_keys_reversed(json),
            as_utf16(indented, false),
            as_utf16(indented, true)};
}

void expect_one_release_from_every_saving(const Workspace& space, const std::string& name, const Json& json) {
    std::map<std::string, std::string> first;
    for (const std::string& text : savings_of(json)) {
        space.put(name, text);
        fs::remove_all(space.out);
        fs::remove_all(space.root / "cache");
        ASSERT_EQ(first_error(space), "") << text.substr(0, 80);
        if (first.empty()) first = hashes_under(space.out);
        EXPECT_EQ(hashes_under(space.out), first) << text.substr(0, 80);
    }
}

TEST(SavedFiles, AGltfGivesTheSameBytesHoweverItWasSaved) {
    const Workspace space;
    put_buffer(space);
    space.put("maps/paint.png", text_of(small_png()));
    expect_one_release_from_every_saving(space, "unit.gltf", loose_model("maps/paint.png"));
}

TEST(SavedFiles, SettingsGiveTheSameBytesHoweverTheyWereSaved) {
    const Workspace space;
    space.put("siege/unit.glb", catapult());
    expect_one_release_from_every_saving(space, "shipshape.json", Json::parse(R"({
        "tiers": [512], "maxTriangles": 300, "limits": {"angle": 2.0},
        "assets": {"siege/*": {"target": "plain"}, "**": {"target": "godot"}}})"));
}

TEST(SavedFiles, UpperCaseExtensionsSpacesAndAccentsWork) {
    const Workspace space;
    space.put("Château Fort/Trébuchet #1.GLB", catapult());
    space.put("Elf/CHARACTER.Glb", worm());
    space.put("Text.GLTF", document_of(catapult()).gltf());
    space.put("misnamed.gltf", catapult());
    EXPECT_EQ(first_error(space), "");
    using testing::Key;
    EXPECT_THAT(space.manifest().assets,
                testing::ElementsAre(Key("Château Fort/Trébuchet #1"), Key("Elf"), Key("Text"), Key("misnamed")));
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST(SavedFiles, UrisWorkAsExportersSpellThem) {
    const std::vector<std::pair<std::string, std::string>> uri_and_file{
        {"my%20maps/caf%C3%A9.png", "unit/my maps/café.png"},
        {"my maps/café.png", "unit/my maps/café.png"},
        {".\\maps\\paint.png", "unit/maps/paint.png"},
        {"maps%5Cpaint.png", "unit/maps/paint.png"},
        {"100%25.png", "unit/100%.png"},
        {"50%25.png", "unit/50%25.png"},
        {"a+b#1.png", "unit/a+b#1.png"},
        {"../shared/paint.png", "shared/paint.png"}};
    for (const auto& [uri, file] : uri_and_file) {
        const Workspace space;
        put_buffer(space, "unit/data.bin");
        space.put("unit/model.gltf", loose_model(uri).dump());
        space.put(file, text_of(small_png()));
        EXPECT_EQ(first_error(space), "") << uri;
    }
}

TEST(SavedFiles, AnEmptyUriInAGlbMeansItsOwnBuffer) {
    const Workspace space;
    Document document = document_of(catapult());
    document.json["buffers"][0]["uri"] = "";
    space.put("unit.glb", document.glb());
    EXPECT_EQ(first_error(space), "");
}

TEST(SavedFiles, AModelInALinkedFolderFindsTheFilesBesideIt) {
    const Workspace pack;
    put_buffer(pack);
    pack.put("unit.gltf", loose_model("paint.png").dump());
    pack.put("paint.png", text_of(small_png()));
    const Workspace space;
    fs::create_directory_symlink(pack.src, space.src / "pack");
    fs::create_directory_symlink(space.src, space.src / "loop");
    EXPECT_EQ(first_error(space), "");
    EXPECT_THAT(space.manifest().assets, testing::ElementsAre(testing::Key("pack/unit")));
}

TEST(SavedFiles, ABadFileBesideAModelIsNamedWithItsFault) {
    const Workspace space;
    put_buffer(space);
    space.put("unit.gltf", loose_model("paint.png").dump());
    EXPECT_EQ(first_error(space), "texture paint.png is missing");
    space.put("paint.png", "version https://git-lfs.github.com/spec/v1\r\n");
    EXPECT_THAT(first_error(space), HasSubstr("texture paint.png is a Git LFS pointer"));
    space.put("paint.png", text_of(small_png()).substr(0, 100));
    EXPECT_THAT(first_error(space), HasSubstr("texture paint.png is truncated"));
    space.put("paint.png", text_of(small_png()));
    EXPECT_EQ(first_error(space), "");
    fs::resize_file(space.src / "data.bin", 100);
    EXPECT_THAT(first_error(space), HasSubstr("(data.bin) is truncated"));
}

TEST(SavedFiles, AUriReachesNoFileOutsideTheSourceFolder) {
    const Workspace space;
    put_buffer(space);
    const Path outside = space.put("../src-private/paint.png", text_of(small_png()));
    fs::create_symlink(outside, space.src / "link.png");
    fs::create_directory_symlink(outside.parent_path(), space.src / "linked");
    for (const std::string& uri : std::vector<std::string>{
             "../src-private/paint.png", "..\\src-private\\paint.png", "%2E%2E%2Fsrc-private/paint.png",
             outside.string(), "file://" + outside.string(), "link.png", "linked/paint.png", "nowhere/../link.png"}) {
        space.put("unit.gltf", loose_model(uri).dump());
        EXPECT_THAT(first_error(space), testing::ContainsRegex("outside the source folder|is missing")) << uri;
    }
}

TEST(SavedFiles, AUriNeverReachesTheNetwork) {
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* any_address = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(server, any_address, size), 0);
    ASSERT_EQ(listen(server, 8) + getsockname(server, any_address, &size), 0);

    const Workspace space;
    put_buffer(space);
    for (const std::string scheme : {"http:", "HTTPS:", ""}) {
        const std::string uri = fmt::format("{}//127.0.0.1:{}/paint.png", scheme, ntohs(address.sin_port));
        space.put("unit.gltf", loose_model(uri).dump());
        EXPECT_THAT(first_error(space), HasSubstr("outside the source folder"));
    }
    EXPECT_EQ(accept(server, nullptr, nullptr), -1);
    close(server);
}

}  // namespace
}  // namespace shipshape::test
