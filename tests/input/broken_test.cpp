#include <cmath>

#include <gmock/gmock.h>

#include "gltf/glb.h"
#include "image/jpeg.h"
#include "support/document.h"
#include "support/models.h"
#include "support/pictures.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Broken {
    std::string name;
    std::string cause;  ///< Words that the message must have.
    std::function<std::string()> bytes;
};

void PrintTo(const Broken& broken, std::ostream* stream) {
    *stream << broken.name;
}

std::string good_glb() {
    return document_of(catapult()).glb();
}

std::string with_json(const std::string& pointer, const Json& value, Document document = document_of(catapult())) {
    document.json[Json::json_pointer(pointer)] = value;
    return document.glb();
}

/// Overwrites the start of the accessor whose index is at `pointer`.
template <class Number>
std::string with_number(const Model& model, const std::string& pointer, Number number) {
    Document document = document_of(model);
    std::memcpy(&document.binary[document.offset_of(document.json[Json::json_pointer(pointer)])], &number,
                sizeof number);
    return document.glb();
}

std::string with_image(const Bytes& image) {
    Document document = document_of(painted(catapult(), small_png()));
    document.json["images"][0]["bufferView"] = document.add_view(image);
    return document.glb();
}

std::string with_count(std::uint64_t count, bool has_view) {
    Document document = document_of(catapult());
    document.json["meshes"][0]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}};
    document.json["accessors"][0] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", count}};
    if (has_view) document.json["accessors"][0]["bufferView"] = 0;
    return document.glb();
}

Bytes jpeg_declaring_60000_pixels() {
    Bytes jpeg = encode_jpeg(photo_picture(16, 16), {});
    const std::size_t frame = std::min(text_of(jpeg).find("\xFF\xC0"), text_of(jpeg).find("\xFF\xC2"));
    std::ranges::copy(Bytes{0xEA, 0x60, 0xEA, 0x60}, jpeg.begin() + frame + 5);
    return jpeg;
}

/// Puts a count of 2^28 - 1 in place of the one-byte count at `offset` of the Draco data.
std::string draco_bomb(bool edgebreaker, std::size_t offset) {
    Document document = draco_ball(edgebreaker);
    Bytes data = document.binary;
    data[offset] = 0x7F;
    data.insert(data.begin() + offset, 3, 0xFF);
    const std::size_t view = document.add_view(data);
    return with_json("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView", view, document);
}

std::string chain_of_nodes(int length) {
    Model model = catapult();
    for (int parent = 0; length > 0; --length) parent = add_empty(model, "link", parent);
    return document_of(model).glb();
}

std::string one_sampler_under_many_channels() {
    Document document = document_of(worm());
    Json& clip = document.json["animations"][0];
    clip["samplers"][0]["extras"] = std::string(1'000'000, 'x');
    clip["channels"] = std::vector<Json>(5000, clip["channels"][0]);
    return document.glb();
}

std::string one_accessor_under_many_primitives() {
    Model model;
    add_mesh(model, "ball", ball({0, 0, 0}, 1, 60));
    Document document = document_of(model);
    document.json["meshes"][0]["primitives"] = std::vector<Json>(4000, document.json["meshes"][0]["primitives"][0]);
    return document.glb();
}

std::string many_attributes() {
    Document document = document_of(catapult());
    Json attributes = document.json["meshes"][0]["primitives"][0]["attributes"];
    for (int i = 0; i < 300; ++i) attributes["_" + std::to_string(i)] = attributes["POSITION"];
    return with_json("/meshes/0/primitives/0/attributes", attributes, document);
}

std::string with_morphs(int targets, int nodes) {
    Model model;
    add_mesh(model, "crate", box({0, 0, 0}, {1, 1, 1}));
    for (int i = 1; i < nodes; ++i) model.nodes[add_empty(model, "copy")].mesh = 0;
    return with_json("/meshes/0/primitives/0/targets", std::vector<Json>(targets, Json::object()), document_of(model));
}

std::vector<Broken> broken_files() {
    const std::string_view lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    const std::string positions = "/meshes/0/primitives/0/attributes/POSITION";
    return {
        {"Empty", "empty", [] { return ""; }},
        {"CutInItsHeader", "truncated", [] { return good_glb().substr(0, 10); }},
        {"CutInItsJson", "truncated", [] { return good_glb().substr(0, 100); }},
        {"CutInItsBuffer", "truncated", [] { return good_glb().substr(0, good_glb().size() - 1); }},
        {"CutText", "truncated", [] { return document_of(catapult()).gltf().substr(0, 900); }},
        {"NeverFilledIn", "not a glTF model", [] { return std::string(5000, '\0'); }},
        {"LfsPointer", "Git LFS pointer", [=] { return std::string(lfs); }},
        {"HtmlPage", "HTML page", [] { return "\r\n<!DOCTYPE html><html><body>Sign in</body></html>"; }},
        {"ZipArchive", "ZIP archive", [] { return "PK\x03\x04 and so on"; }},
        {"OtherJson", "not a glTF model", [] { return R"({"error": "not found"})"; }},
        {"OldVersion", "glTF 1.0", [] { return with_json("/asset/version", "1.0"); }},
        {"VertexIndexOutOfRange", "index out of range",
         [] { return with_number(catapult(), "/meshes/0/primitives/0/indices", std::uint16_t{60000}); }},
        {"JointIndexOutOfRange", "joint index out of range",
         [] { return with_number(worm(), "/meshes/0/primitives/0/attributes/JOINTS_0", std::uint8_t{9}); }},
        {"MeshIndexOutOfRange", "nodes[0].mesh is out of range", [] { return with_json("/nodes/0/mesh", 9); }},
        {"NegativeIndex", "nodes[0].mesh must be a whole number", [] { return with_json("/nodes/0/mesh", -1); }},
        {"AccessorOffsetOutOfRange", "accessors[0] is out of range",
         [] { return with_json("/accessors/0/byteOffset", 1 << 30); }},
        {"ViewOffsetOutOfRange", "bufferViews[0] is out of range",
         [] { return with_json("/bufferViews/0/byteOffset", 1LL << 32); }},
        {"NodeCycle", "cycle", [] { return with_json("/nodes/1/children", Json::array({0})); }},
        {"NanPosition", "NaN", [=] { return with_number(catapult(), positions, std::nanf("")); }},
        {"InfinitePosition", "inf", [=] { return with_number(catapult(), positions, HUGE_VALF); }},
        {"NanKey", "NaN", [] { return with_number(worm(), "/animations/0/samplers/0/output", std::nanf("")); }},
        {"MissingTexture", "texture wood.png is missing", [] { return with_json("/images/0/uri", "wood.png"); }},
        {"MissingBuffer", "buffer data.bin is missing", [] { return with_json("/buffers/0/uri", "data.bin"); }},
        {"TextureIsAnLfsPointer", "texture paint is a Git LFS pointer",
         [=] { return with_image(Bytes(lfs.begin(), lfs.end())); }},
        {"TruncatedTexture", "texture paint is truncated",
         [] {
             Bytes png = small_png();
             png.resize(png.size() / 2);
             return with_image(png);
         }},
        {"CorruptTexture", "texture paint",
         [] {
             Bytes png = small_png();
             png[png.size() / 2] ^= 0xFFU;
             return with_image(png);
         }},
        {"ImageOf60000Pixels", "limit", [] { return with_image(jpeg_declaring_60000_pixels()); }},
        {"CountOfTwoBillion", "2,000,000,000", [] { return with_count(2'000'000'000, true); }},
        {"CountOfZerosBeyondItsSize", "limit", [] { return with_count(99'000'000, false); }},
        {"JsonNested100000Deep", "nested",
         [] { return R"({"extras":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}"; }},
        {"UnknownRequiredExtension", "ACME_warp",
         [] { return with_json("/extensionsRequired", Json::array({"ACME_warp"})); }},
        {"NodesNestedTooDeep", "nested more than 1000", [] { return chain_of_nodes(1500); }},
        {"MeshoptBomb", "limit",
         [] {
             return with_json("/bufferViews/0/extensions/EXT_meshopt_compression", {{"buffer", 0},
                                                                                    {"byteLength", 16},
                                                                                    {"mode", "ATTRIBUTES"},
                                                                                    {"byteStride", 256},
                                                                                    {"count", 50'000'000}});
         }},
        {"DracoBombOfPoints", "limit", [] { return draco_bomb(false, 12); }},
        {"DracoBombOfFaces", "limit", [] { return draco_bomb(true, 13); }},
        {"SharedAccessorBomb", "limit", one_accessor_under_many_primitives},
        {"SharedSamplerBomb", "limit", one_sampler_under_many_channels},
        {"LongKeyInAMaterial", "limit",
         [] { return with_json("/materials/0/" + std::string(5000, 'k') + "/aTexture/index", 0); }},
        {"TooManyAttributes", "limit 256", many_attributes},
        {"TooManyMorphTargets", "limit 4,096", [] { return with_morphs(5000, 1); }},
        {"TooManyMorphWeights", "limit 1,000,000", [] { return with_morphs(2000, 600); }},
    };
}

class BrokenFile : public testing::TestWithParam<Broken> {};

TEST_P(BrokenFile, IsRefusedWithItsNameAndCauseWhileOthersBuild) {
    const Workspace space;
    space.put("bad.glb", GetParam().bytes());
    space.put("good.glb", catapult());
    const std::vector<std::vector<std::string>> commands{{"build", "src", "-o", "out"},
                                                         {"build", "src", "-o", "out", "--textures", "keep"},
                                                         {"inspect", "src"},
                                                         {"verify", "src", "out"},
                                                         {"verify", "src/good.glb", "src/bad.glb", "--deep"}};
    for (const std::vector<std::string>& command : commands) {
        const Outcome outcome = run(space, command, {.memory_bytes = 2'000'000'000, .cpu_s = 20});
        EXPECT_EQ(outcome.status, 2) << command[0] << ": " << outcome;
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("error: src/bad.glb: "), HasSubstr(GetParam().cause),
                                       HasSubstr("\n  fix: "), testing::Not(HasSubstr("internal error"))));
    }
    EXPECT_THAT(space.manifest().assets, testing::ElementsAre(testing::Key("good")));
}

INSTANTIATE_TEST_SUITE_P(Input, BrokenFile, testing::ValuesIn(broken_files()), testing::PrintToStringParamName());

TEST(HugeFile, IsRefusedWithoutBeingRead) {
    const Workspace space;
    std::filesystem::resize_file(space.put("huge.glb", good_glb()), 3'000'000'000);
    const Outcome outcome = run(space, {"inspect", "src"}, {.memory_bytes = 2'000'000'000});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("huge.glb: the file has 3.00 GB (limit 2.00 GB)"));
}

TEST(BrokenClipFile, IsNamedRatherThanItsCharacter) {
    const Workspace space;
    space.put("elf/character.glb", worm());
    space.put("elf/animations.glb", good_glb().substr(0, 100));
    EXPECT_THAT(run(space, {"build", "src", "-o", "out"}).err, HasSubstr("elf/animations.glb: the file is truncated"));
}

TEST(DracoInput, IsReadInBothOfItsEncodings) {
    const Workspace space;
    space.put("edgebreaker.glb", draco_ball(true).glb());
    space.put("sequential.glb", draco_ball(false).glb());
    EXPECT_THAT(space.build().errors, testing::IsEmpty());
    EXPECT_THAT(failed_rules(space.verify()), testing::IsEmpty());
}

}  // namespace
}  // namespace shipshape::test
