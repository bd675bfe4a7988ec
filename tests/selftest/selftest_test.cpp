#include "selftest/selftest.h"

#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "selftest/sample_model.h"
#include "support/workspace.h"

namespace shipshape::selftest {
namespace {

TEST(SelfTests, EachFailsForItsOwnReasonAndItsTwinPasses) {
    EXPECT_THAT(test::failed_rules(to_report(run(catalogue()))), testing::IsEmpty()) << to_json(run(catalogue()));
}

TEST(SelfTests, EveryRuleThatVerifyNamesHasOne) {
    std::set<std::string> covered;
    for (const SelfTest& test : catalogue()) covered.insert(test.rule);
    const std::regex finding(R"re(\.(?:fail|warn|soft_failure)\(\s*"([a-z-]+)")re");
    std::size_t found = 0;
    for (const auto& entry : std::filesystem::directory_iterator(Path(SHIPSHAPE_ROOT) / "src/verify")) {
        const std::string code(text_of(read_file(entry.path()).view()));
        for (auto match = std::sregex_iterator(code.begin(), code.end(), finding); match != std::sregex_iterator();
             ++match) {
            EXPECT_THAT(covered, testing::Contains(match->str(1))) << entry.path();
            ++found;
        }
    }
    EXPECT_GT(found, 25);
}

TEST(SelfTests, OneThatPassesOrFailsForAnotherReasonOrHasABrokenTwinIsCaught) {
    const auto harmless = [](TestFiles& /*trial*/) {};
    const auto prune_socket = [](TestFiles& trial) { prune_last(trial.copy); };
    const auto prune_and_drop_clips = [](TestFiles& trial) {
        prune_last(trial.copy);
        trial.copy.clips.clear();
    };
    const std::vector<Outcome> outcomes = run({{"passes", "socket-missing", harmless},
                                               {"other reason", "clip-missing", prune_socket},
                                               {"two reasons", "socket-missing", prune_and_drop_clips},
                                               {"broken twin", "socket-missing", prune_socket, prune_socket}});
    EXPECT_THAT(outcomes, testing::Each(testing::Field(&Outcome::holds, false)));
    EXPECT_EQ(test::failed_rules(to_report(outcomes)).size(), 4);
}

}  // namespace
}  // namespace shipshape::selftest
