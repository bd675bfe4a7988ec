#include "shipshape/cad.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"

namespace shipshape::cli {
namespace {

struct CadFlags {
    CadOptions options;
    std::string manifest;
    std::string output;
    std::string preview;
    bool no_cache = false;
};

std::string to_text(const CadReport& report, bool is_check) {
    std::string text;
    for (const Problem& problem : report.failures) text += shipshape::to_text(problem) + "\n";
    if (!report.failures.empty())
        return text + counted(report.failures.size(), "proof") + " failed, so nothing was written.\n";
    for (const Problem& problem : report.differences) text += printable(problem.file + ": " + problem.message) + "\n";
    const std::string model = printable(report.model.string());
    if (is_check)
        return text + (text.empty() ? model + " is up to date.\n" : "Run it again without --check to update it.\n");

    std::vector<std::vector<std::string>> rows{{"part", "triangles", "hulls", "joint"}};
    for (const CadPart& part : report.parts)
        rows.push_back({printable(part.name), grouped(part.triangles), grouped(part.hulls), part.kind});
    text = table(rows) + "\n";
    for (const CadProof& proof : report.proofs) {
        text += fmt::format(
            "Proved {}, to {:.2g} mm (limit {:.2g} mm).\n",
            proof.part.empty() ? "that the parts make the whole" : printable(proof.part + " in state " + proof.state),
            1000 * proof.error_m, 1000 * proof.limit_m);
    }
    return text + fmt::format("Wrote {} and its sidecar: {:.6g} kg. {} of OpenSCAD, and {} from the cache.\n", model,
                              report.mass_kg, counted(report.exports, "run"), report.cached);
}

Status run_cad(CadFlags& flags, bool json) {
    CadOptions& options = flags.options;
    options.manifest = flags.manifest;
    options.output = flags.output;
    options.preview = flags.preview;
    options.use_cache = !flags.no_cache;
    options.on_progress = progress_bar("Exporting");
    const CadReport report = cad(options);
    print_problems("warning", report.warnings);
    print(json ? to_json(report) : to_text(report, options.check));
    return report.failures.empty() && report.differences.empty() ? Status::fine : Status::check_failed;
}

}  // namespace

Action define_cad(Command& command) {
    const auto flags = std::make_shared<CadFlags>();
    CadOptions& options = flags->options;
    command.describe(
        "Import an OpenSCAD vehicle, and prove its joints",
        "  shipshape cad examples/cad/truck.json -o models\n  shipshape cad examples/cad/truck.json -o models --check");
    command.required("MANIFEST", flags->manifest, "The JSON that names the source, its parts and their joints");
    command.required("-o,--output", flags->output, "The folder for the GLB and its sidecar");
    command.flag("--check", options.check, "Import afresh, write nothing, and name what differs");
    command.option("--preview", "FILE.png", flags->preview, "Draw the moving parts in colour, at rest and moved");
    command.number("--timeout", options.timeout_s, "Seconds for each run of OpenSCAD; by default 600", 1'000'000);
    command.option("--openscad", "PATH", options.openscad, "The program; by default openscad on the PATH");
    command.option("--cache", "DIR", options.cache, "Where exports are kept; by default ~/.cache/shipshape");
    command.flag("--no-cache", flags->no_cache, "Neither read nor write the cache");
    command.flag("--overwrite", options.overwrite, "Allow it to replace a GLB that did not come from CAD");
    command.number("-j,--jobs", options.threads, "Runs at once; by default one for each core");
    command.exclusive("--cache", "--no-cache");
    command.exclusive("--check", "--preview");
    return [flags](bool json) { return run_cad(*flags, json); };
}

}  // namespace shipshape::cli
