#include "shipshape/pivot.h"

#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/output.h"

namespace shipshape::cli {
namespace {

struct PivotFlags {
    PivotOptions options;
    std::string source;
    std::string output;
};

std::string to_text(const PivotChange& change) {
    std::vector<std::string> done;
    if (change.made_bare) done.push_back("its mesh is now on geo_" + change.part);
    if (change.moved_m > 0) done.push_back(fmt::format("moved {:.3g} m to its hub", change.moved_m));
    if (change.turned_deg > 0) done.push_back(fmt::format("turned {:.3g}° onto its shaft", change.turned_deg));
    if (done.empty()) done.emplace_back("unchanged");
    return printable(fmt::format("{}: {}", change.part, fmt::join(done, "; "))) + "\n";
}

Status run_pivot(PivotFlags& flags, bool json) {
    flags.options.source = flags.source;
    flags.options.output = flags.output;
    const PivotReport report = pivot(flags.options);
    print_problems("warning", report.warnings);
    std::string text;
    for (const PivotChange& change : report.parts) text += to_text(change);
    print(json ? to_json(report)
               : text + fmt::format("Wrote {}, with {}.\n", printable(flags.output),
                                    counted(report.parts.size(), "part")));
    return Status::fine;
}

}  // namespace

Action define_pivot(Command& command) {
    const auto flags = std::make_shared<PivotFlags>();
    command.describe(
        "Restructure a source into empty pivot nodes, without changing its picture",
        "  shipshape pivot tank.glb -o tank-pivots.glb\n  shipshape pivot heli.glb -o heli-fitted.glb --fit "
        "--spin Propellers_Cube");
    command.required("IN", flags->source, "One model: glTF, FBX, OBJ, VRM or ZIP");
    command.required("-o,--output", flags->output, "The .glb to write");
    command.flag("--fit", flags->options.fit, "Also put each spinning part's origin and axis on its fitted shaft");
    command.repeated("--spin", "NODE", flags->options.spins, "Declare this node a spinning part; may be repeated");
    command.flag("--overwrite", flags->options.overwrite, "Allow the output to be the source itself");
    return [flags](bool json) { return run_pivot(*flags, json); };
}

}  // namespace shipshape::cli
