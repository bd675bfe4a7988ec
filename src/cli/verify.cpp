#include "shipshape/verify.h"

#include <memory>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"

namespace shipshape::cli {
namespace {

struct Flags {
    VerifyOptions options;
    std::string source;
    int tier = 0;
};

std::string summary(const VerifyReport& report) {
    std::set<std::string> assets;
    std::size_t failed = 0;
    std::optional<double> surface;
    std::optional<double> motion;
    for (const FileVerdict& file : report.files) {
        assets.insert(file.asset);
        failed += file.failures.empty() ? 0 : 1;
        surface = std::max(surface, file.surface_error);
        motion = std::max(motion, file.motion_error);
    }
    assets.erase("");
    std::string text = fmt::format("{}: {} of {} checked, {} failed", passed(report) ? "Passed" : "Failed",
                                   counted(report.files.size(), "file"), counted(assets.size(), "asset"), failed);
    if (!report.errors.empty()) text += ", and " + counted(report.errors.size(), "asset") + " could not be judged";
    text += ".\n";
    if (surface) text += fmt::format("The largest surface error is {} of the diagonal", percent(*surface));
    if (surface) text += motion ? fmt::format(", and the largest motion error {}.\n", percent(*motion)) : ".\n";
    return text;
}

Status run(Flags& flags, bool json) {
    flags.options.source = flags.source;
    if (flags.tier > 0) flags.options.tier = flags.tier;
    const VerifyReport report = verify(flags.options);
    for (const FileVerdict& file : report.files) print_problems("warning", file.warnings);
    for (const FileVerdict& file : report.files) {
        for (std::size_t i = 0; i < file.failures.size() && !json; ++i) print(to_text(file.failures[i]) + "\n");
    }
    print_problems("error", report.errors);
    print(json ? to_json(report) : summary(report));
    if (!report.errors.empty()) return Status::bad_input;
    return passed(report) ? Status::fine : Status::check_failed;
}

}  // namespace

Action define_verify(Command& command) {
    const auto flags = std::make_shared<Flags>();
    VerifyOptions& options = flags->options;
    command.describe("Check that shipped files keep their sources' contract",
                     "  shipshape verify models out --deep\n  shipshape verify tank.glb optimised/tank.glb");
    command.required("SRC", flags->source, "One model, or a folder of them");
    command.required("SHIPPED", options.shipped, "The built folder; or, for one model, any optimiser's file");
    command.flag("--deep", options.deep, "Also decode the meshes and clips, pose both alike and measure them");
    command.flag("--strict", options.strict, "Fail on warnings too");
    command.number("--tier", flags->tier, "The tier whose error bound applies to a file that no manifest lists");
    command.number("-j,--jobs", options.threads, "Threads; by default every core");
    return [flags](bool json) { return run(*flags, json); };
}

}  // namespace shipshape::cli
