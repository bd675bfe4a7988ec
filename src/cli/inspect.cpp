#include "shipshape/inspect.h"

#include <memory>

#include "cli/output.h"
#include "cli/progress.h"

namespace shipshape::cli {
namespace {

Status run_inspect(const std::string& source, bool lists_nodes, bool json) {
    const InspectReport report = inspect(source, lists_nodes, progress_bar("Reading"));
    if (json) {
        const bool is_one_model =
            !std::filesystem::is_directory(source) && report.assets.size() == 1 && report.errors.empty();
        print(is_one_model ? report.assets.front().json : to_json(report));
    } else {
        for (const Inspection& asset : report.assets) print((&asset == report.assets.data() ? "" : "\n") + asset.text);
    }
    print_problems("error", report.errors);
    return report.errors.empty() ? Status::fine : Status::bad_input;
}

}  // namespace

Action define_inspect(Command& command) {
    const auto source = std::make_shared<std::string>();
    command.describe("Show what a game will find in a model, and what its author should know",
                     "  shipshape inspect knight.glb\n  shipshape inspect models --json");
    command.required("SRC", *source, "One model, or a folder of them");
    const auto lists_nodes = std::make_shared<bool>();
    command.flag("--nodes", *lists_nodes, "Also list every node and bone by name");
    return [source, lists_nodes](bool json) { return run_inspect(*source, *lists_nodes, json); };
}

}  // namespace shipshape::cli
