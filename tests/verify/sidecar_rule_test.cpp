#include "verify/sidecar_rule.h"

#include <gmock/gmock.h>

namespace shipshape::test {
namespace {

using testing::HasSubstr;

constexpr std::array later_rules{
    RuleRevision{2, "sidecars give a mass", [](Json& current, Json& /*older*/) { current.erase("mass"); }},
    RuleRevision{3, "wheels have a width", [](Json& current, Json& /*older*/) { current["wheel"].erase("width"); }}};

FileVerdict judged(const char* shipped, int revision) {
    FileVerdict verdict;
    Findings findings(verdict, Producer::shipshape);
    check_sidecar(Json::parse(R"({"mass": 4, "wheel": {"radius": 1, "width": 2}})"), Json::parse(shipped), revision,
                  findings, later_rules);
    return verdict;
}

TEST(SidecarRules, WhatOnlyLaterRulesChangedIsANotice) {
    const FileVerdict verdict = judged(R"({"wheel": {"radius": 1}})", 1);
    EXPECT_THAT(verdict.failures, testing::IsEmpty());
    ASSERT_EQ(verdict.notices.size(), 1);
    EXPECT_THAT(verdict.notices[0].message, HasSubstr("sidecars give a mass, and wheels have a width"));
}

TEST(SidecarRules, AnOlderSidecarIsStillHeldToAllElse) {
    EXPECT_THAT(judged(R"({"wheel": {"radius": 3}})", 1).failures.at(0).message, HasSubstr("sidecar.wheel.radius"));
}

TEST(SidecarRules, ASidecarIsHeldToTheRulesThatItWasBuiltUnder) {
    EXPECT_THAT(judged(R"({"wheel": {"radius": 1}})", 2).failures.at(0).message, HasSubstr("sidecar.mass"));
    EXPECT_THAT(judged(R"({"mass": 4, "wheel": {"radius": 1, "width": 2}})", 3).notices, testing::IsEmpty());
}

TEST(SidecarRules, OneFromANewerReleaseAsksForAnUpgrade) {
    EXPECT_THAT(judged(R"({"mass": 5})", 4).failures.at(0).remedy, HasSubstr("upgrade Shipshape"));
}

}  // namespace
}  // namespace shipshape::test
