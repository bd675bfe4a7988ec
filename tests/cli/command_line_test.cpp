#include <gmock/gmock.h>

#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class CommandLine : public testing::Test {
protected:
    void SetUp() override { space.put("catapult.glb", catapult()); }

    Workspace space;
};

TEST_F(CommandLine, EveryCommandHasHelpWithAnExample) {
    for (const std::string command : {"build", "verify", "inspect"}) {
        EXPECT_THAT(run(space, {"--help"}).out, HasSubstr(command));
        const Outcome outcome = run(space, {command, "--help"});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, AllOf(HasSubstr("Examples:\n  shipshape " + command), HasSubstr("--json")));
    }
    EXPECT_THAT(run(space, {"--version"}).out, testing::MatchesRegex("shipshape [0-9.]+\n"));
    EXPECT_EQ(run(space, {}).status, 2);
}

TEST_F(CommandLine, BadUsageGivesStatusTwoACauseAndJsonOnRequest) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{"biuld"}, "biuld"},
        {{"build", "src"}, "--output"},
        {{"build", "src", "-o", "out", "--fast"}, "--fast"},
        {{"build", "src", "-o", "out", "--target", "unity"}, "unity"},
        {{"build", "src", "-o", "out", "--tiers", "100"}, "no tier 100"},
        {{"build", "src", "-o", "out", "-j", "0"}, "--jobs"},
        {{"build", "src", "-o", "out", "--check", "--watch"}, "--watch"},
        {{"build", "src", "-o", "out", "--target", "plain", "--textures", "ktx2"}, "only PNG and JPEG"},
        {{"build", "src", "-o", "src/catapult.glb"}, "must be a folder"},
        {{"build", "nowhere", "-o", "out"}, "nowhere: there is no such file"},
        {{"inspect", "nowhere"}, "nowhere: there is no such file"},
        {{"verify", "src", "nowhere"}, "nowhere: there is no such file"},
        {{"verify", "src", "src"}, "no manifest"},
    };
    for (auto [words, cause] : cases) {
        const Outcome plain = run(space, words);
        EXPECT_EQ(plain.status, 2) << plain;
        EXPECT_EQ(plain.out, "");
        EXPECT_THAT(plain.err, HasSubstr(cause));
        words.emplace_back("--json");
        EXPECT_THAT(run(space, words).json()["errors"].dump(), HasSubstr("remedy"));
    }
    EXPECT_FALSE(std::filesystem::exists(space.out));
}

TEST_F(CommandLine, JsonIsAllThatStandardOutputHolds) {
    Json built = run(space, {"build", "src", "-o", "out", "--json"}).json();
    EXPECT_EQ(built["ok"], true);
    EXPECT_EQ(built["assets"]["catapult"]["models"][0]["path"], space.manifest().assets.at("catapult").models[0].path);
    EXPECT_EQ(run(space, {"verify", "src", "out", "--deep", "--json"}).json()["ok"], true);
    EXPECT_EQ(run(space, {"inspect", "src/catapult.glb", "--json"}).json()["parts"],
              space.sidecar("catapult")["parts"]);

    space.put("empty.glb", "");
    for (const Words& words : {Words{"build", "src", "-o", "out", "--json"}, Words{"verify", "src", "out", "--json"},
                               Words{"inspect", "src", "--json"}}) {
        EXPECT_THAT(run(space, words).json()["errors"][0]["file"].get<std::string>(),
                    testing::AnyOf("src/empty.glb", "src\\empty.glb"));
    }
}

TEST_F(CommandLine, AFailedCheckGivesStatusOne) {
    space.build();
    EXPECT_EQ(run(space, {"verify", "src", "out"}).status, 0);
    std::filesystem::remove(space.out / space.manifest().assets.at("catapult").models[0].path);
    const Outcome outcome = run(space, {"verify", "src", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("the file is missing"));
}

TEST_F(CommandLine, BuildEndsWithATableOfCosts) {
    EXPECT_THAT(run(space, {"build", "src", "-o", "out"}).out,
                testing::ContainsRegex(
                    "asset +tier +bytes +triangles +GPU memory +error +looks, worst patch\ncatapult +source"));
}

TEST_F(CommandLine, ProgressIsDrawnOnlyOnATerminalAndThenWiped) {
    space.put("worm.glb", worm());
    EXPECT_THAT(run(space, {"build", "src", "-o", "out"}, {.terminal = true}).err,
                AllOf(HasSubstr("Building ["), HasSubstr("1/2"), HasSubstr("\r\033[K")));
    EXPECT_THAT(run(space, {"build", "src", "-o", "out"}).err, Not(HasSubstr("Building")));
}

TEST_F(CommandLine, ErrorsAreColouredOnlyOnATerminal) {
    EXPECT_THAT(run(space, {"inspect", "nowhere"}, {.terminal = true}).err,
                HasSubstr("\033[1;31merror\033[0m: nowhere"));
    EXPECT_THAT(run(space, {"inspect", "nowhere"}).err, testing::StartsWith("error: nowhere"));
}

TEST_F(CommandLine, ControlCharactersInNamesStayText) {
    const std::string name = "\033[2J\a\r\u009B31m";
    Model model = worm();
    model.clips[0].name = name;
    add_mesh(model, "arm_" + name, box({0, 0, 0}, {1, 1, 1}));
    space.put("odd" + name + ".glb", model);
    space.put("empty" + name + ".glb", "");
    for (const Words& words : {Words{"build", "src", "-o", "out"}, Words{"verify", "src", "out", "--strict"},
                               Words{"inspect", "src"}, Words{"inspect", "src", name}}) {
        const Outcome outcome = run(space, words);
        for (const char* control : {"\033", "\a", "\r", "\u009B"})
            EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr(control)));
        EXPECT_THAT(outcome.err, HasSubstr("\\x1b[2J"));
    }
    EXPECT_EQ(space.sidecar("odd" + name)["parts"][0]["name"], "arm_" + name);
}

}  // namespace
}  // namespace shipshape::test
