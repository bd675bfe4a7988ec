#include "shipshape/verify.h"

#include <map>
#include <memory>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "selftest/selftest.h"

namespace shipshape::cli {
namespace {

struct VerifyFlags {
    VerifyOptions options;
    std::string source;
    std::string junit;
    std::string diff;
    bool self_test = false;
};

std::string failures_text(const VerifyReport& report) {
    std::string text;
    for (const FileVerdict& file : report.files) {
        for (const Problem& failure : file.failures) text += to_text(failure) + "\n";
    }
    return text;
}

std::string summary(const VerifyReport& report) {
    std::set<std::string> assets;
    std::size_t failed = 0;
    std::optional<double> surface;
    std::optional<double> motion;
    std::optional<double> looks;
    for (const FileVerdict& file : report.files) {
        assets.insert(file.asset);
        failed += file.failures.empty() ? 0 : 1;
        surface = std::max(surface, file.surface_error);
        if (file.appearance) looks = std::min(looks.value_or(file.appearance->psnr_db), file.appearance->psnr_db);
        motion = std::max(motion, file.motion_error);
    }
    assets.erase("");
    std::string text;
    if (report.traffic)
        text += fmt::format("Read {} in {}.\n", byte_size(report.traffic->bytes),
                            counted(report.traffic->requests, "request"));
    if (surface) text += fmt::format("The largest surface error is {} of the diagonal", percent(*surface));
    if (surface) text += motion ? fmt::format(", and the largest motion error {}.\n", percent(*motion)) : ".\n";
    if (looks) text += fmt::format("The lowest score of appearance is {:.1f} dB.\n", *looks);
    const std::map<std::string, const char*> gaps{
        {"freshness",
         "Freshness was not checked: without a manifest, nothing says which source a file was made from.\n"},
        {"hashes", "Only the JSON of each file was read; --deep checks hashes, sidecars and geometry too.\n"},
        {"sprites", "The files of sprites were not fetched; --deep checks them.\n"},
        {"clips", "The clips of animations.glb were not checked; --clips-pattern says where they were shipped.\n"}};
    for (const std::string& gap : report.not_checked) text += gaps.contains(gap) ? gaps.at(gap) : "";
    text += fmt::format("{}: {} of {} checked, {} failed", passed(report) ? "Passed" : "Failed",
                        counted(report.files.size(), "file"), counted(assets.size(), "asset"), failed);
    if (!report.errors.empty()) text += ", and " + counted(report.errors.size(), "asset") + " could not be judged";
    return text + ".\n";
}

void write_junit(const VerifyFlags& flags, const VerifyReport& report) {
    if (!flags.junit.empty()) write_file(flags.junit, bytes_of(to_junit(report)));
}

Status run_self_test(const VerifyFlags& flags, bool json) {
    const std::vector<selftest::Outcome> outcomes = selftest::run(selftest::catalogue());
    const VerifyReport report = selftest::to_report(outcomes);
    write_junit(flags, report);
    std::string text;
    for (const selftest::Outcome& outcome : outcomes)
        text += fmt::format("{:<6} {:<42} {}\n", outcome.holds ? "ok" : "WRONG", outcome.name, outcome.rule);
    text += failures_text(report);
    if (passed(report))
        text += fmt::format("Passed: each of {} fails for its own reason, and its sound twin passes.\n",
                            counted(outcomes.size(), "broken model"));
    print(json ? selftest::to_json(outcomes) : text);
    return passed(report) ? Status::fine : Status::check_failed;
}

Status run_verify(VerifyFlags& flags, bool json) {
    if (flags.self_test) return run_self_test(flags, json);
    if (flags.options.shipped.empty())
        fail("verify needs a source and what was shipped", "shipshape verify models out");
    if (Path(flags.junit).extension() != ".xml" && std::filesystem::exists(flags.junit) &&
        is_inside(flags.junit, flags.source)) {
        fail("the JUnit report would overwrite " + flags.junit, "give --junit a name that ends in .xml");
    }
    flags.options.source = flags.source;
    flags.options.diff = flags.diff;
    flags.options.on_progress = progress_bar("Verifying");
    VerifyReport report;
    // A report left from an earlier run must not stand for this one.
    if (const std::optional<Problem> error = attempt("", [&] { report = verify(flags.options); })) {
        write_junit(flags, {.errors = {*error}});
        throw Error(*error);
    }
    write_junit(flags, report);
    for (const FileVerdict& file : report.files) print_problems("warning", file.warnings);
    print_problems("warning", report.warnings);
    for (const FileVerdict& file : report.files) print_problems("notice", file.notices);
    if (!json) print(failures_text(report));
    print_problems("error", report.errors);
    print(json ? to_json(report) : summary(report));
    if (!report.errors.empty()) return Status::bad_input;
    return passed(report) ? Status::fine : Status::check_failed;
}

}  // namespace

Action define_verify(Command& command) {
    const auto flags = std::make_shared<VerifyFlags>();
    VerifyOptions& options = flags->options;
    command.describe("Check that shipped files keep their sources' contract",
                     "  shipshape verify models out --deep\n"
                     "  shipshape verify tank.glb optimised/tank.glb\n"
                     "  shipshape verify models https://cdn.example.com/fleet --pattern '{id}.{tier}.glb'\n"
                     "  shipshape verify --self-test");
    command.option("SRC", "", flags->source, "One model, or a folder of them");
    command.option("SHIPPED", "", options.shipped,
                   "A path or URL: the built folder or, for one model, any optimiser's file");
    command.flag("--deep", options.deep,
                 "Also read whole files, pose both alike, and measure their shape and their looks");
    command.option("--diff", "DIR", flags->diff,
                   "With --deep, draw each file that looks wrong beside its source, with a heat map");
    command.option("--origin", "URL", options.origin,
                   "The site that the game is on, which the server must allow to read the files");
    command.flag("--strict", options.strict, "Fail on warnings too");
    command.option("--pattern", "TEXT", options.pattern,
                   "Another pipeline's file names, with {id}, {name}, {path} and {tier}");
    command.option("--clips-pattern", "TEXT", options.clips_pattern, "The same for its copies of animations.glb");
    command.numbers("--tiers", options.tiers, "What {tier} stands for; for one file, whose error bound applies");
    command.option("--junit", "FILE", flags->junit, "Also write the result as JUnit XML");
    command.flag("--self-test,--controls", flags->self_test,
                 "Check that every rule catches a model that is broken on purpose");
    command.number("-j,--jobs", options.threads, "Threads; by default every core");
    command.exclusive("--self-test", "SRC");
    return [flags](bool json) { return run_verify(*flags, json); };
}

}  // namespace shipshape::cli
