#include "shipshape/repair.h"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/output.h"

namespace shipshape::cli {
namespace {

struct RepairFlags {
    std::string source;
    std::string shipped;
    std::string output;
    std::string pattern;
};

std::string describe(const RepairedFile& file) {
    std::vector<std::string> done;
    if (!file.pivots.empty()) done.push_back("restored the pivot of " + some_of(file.pivots));
    if (!file.nodes.empty()) done.push_back("brought back " + some_of(file.nodes));
    if (done.empty()) done.emplace_back(file.changed ? "restored its node tree" : "its nodes needed no repair");
    std::string text = printable(fmt::format("{}: {}", file.output, fmt::join(done, "; "))) + "\n";
    for (const Problem& problem : file.remaining) text += to_text(problem) + "\n";
    return text;
}

Status run_repair(const RepairFlags& flags, bool json) {
    const RepairReport report = repair({flags.source, flags.shipped, flags.output, flags.pattern});
    print_problems("warning", report.warnings);
    const auto failing =
        std::ranges::count_if(report.files, [](const RepairedFile& file) { return !file.remaining.empty(); });
    std::string text;
    for (const RepairedFile& file : report.files) text += describe(file);
    text += fmt::format("Wrote {}: {} changed, {} still failing; {} refused.\n", counted(report.files.size(), "file"),
                        std::ranges::count(report.files, true, &RepairedFile::changed), failing, report.errors.size());
    print_problems("error", report.errors);
    print(json ? to_json(report) : text);
    if (!report.errors.empty()) return Status::bad_input;
    return failing == 0 ? Status::fine : Status::check_failed;
}

}  // namespace

Action define_repair(Command& command) {
    const auto flags = std::make_shared<RepairFlags>();
    command.describe("Restore pivots and empty nodes in files that another optimiser made",
                     "  shipshape repair masters/bomber.glb cdn/bomber.glb -o bomber.glb\n"
                     "  shipshape repair masters cdn -o repaired --pattern '{id}.{tier}.glb'");
    command.required("SOURCE", flags->source, "One model, or a folder of them");
    command.required("SHIPPED", flags->shipped, "The optimised GLB, or a folder of them");
    command.required("-o,--output", flags->output, "The file or folder to write");
    command.option("--pattern", "TEXT", flags->pattern,
                   "How the shipped files are named, with {id}, {name}, {path} and {tier}");
    return [flags](bool json) { return run_repair(*flags, json); };
}

}  // namespace shipshape::cli
