#include "shipshape/view.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/build_flags.h"
#include "cli/output.h"
#include "cli/values.h"
#include "pipeline/recorded_flags.h"
#include "platform/browser.h"

namespace shipshape::cli {
namespace {

struct ViewFlags {
    std::string built;
    std::string source;
    std::string port;
    bool watch = false;
    bool open = false;
    BuildOptions build;
    bool no_cache = false;
};

void print_outcome(const BuildReport& report) {
    print_problems("warning", report.warnings);
    print_problems("error", report.errors);
    if (report.assets.empty() && report.errors.empty()) return;
    print_note(fmt::format("Built {} ({} unchanged){}.", counted(report.assets.size(), "asset"),
                           std::ranges::count(report.assets, true, &AssetReport::cached),
                           report.errors.empty() ? "" : "; " + counted(report.errors.size(), "error")));
}

Status run_view(const ViewFlags& flags, bool json) {
    ViewOptions options{.built = flags.built, .source = flags.source, .on_built = print_outcome};
    if (!flags.port.empty()) {
        if (flags.port.size() > 5 || flags.port.find_first_not_of("0123456789") != std::string::npos)
            refuse_value(flags.port, "--port N");
        options.port = std::stoi(flags.port);
    }
    if (flags.watch) {
        options.watch = flags.build;
        options.watch->use_cache = !flags.no_cache;
    } else if (const std::string given = flags_for_shell(record_flags(flags.build)); !given.empty()) {
        throw Error({"", "bad-usage", "nothing is built without --watch, so there is no use for" + given,
                     "add --src and --watch, or leave that out"});
    }
    options.on_ready = [&](const std::string& url) {
        print(json ? fmt::format("{{\"ok\": true, \"url\": {}}}\n", json_string(url)) : fmt::format("Open {}\n", url));
        print_note(flags.watch ? fmt::format("Building {} into {} as it changes. Ctrl+C stops.",
                                             printable(flags.source), printable(flags.built))
                               : fmt::format("Showing {}{}. Ctrl+C stops.", printable(flags.built),
                                             flags.source.empty() ? "; add --src to compare and to edit" : ""));
        if (flags.open && !open_in_browser(url))
            print_problems("warning", {{"", "no-browser", "no browser could be started", "open " + url + " yourself"}});
    };
    view(options);
    return Status::fine;
}

}  // namespace

Action define_view(Command& command) {
    const auto flags = std::make_shared<ViewFlags>();
    command.describe("Drop in, set up, compare and playtest models in a browser",
                     "  shipshape view out --src models --watch --open\n  shipshape view out");
    command.required("OUT", flags->built, "The folder that is built");
    command.option("--src", "SRC", flags->source, "What it is built from, to compare with and to edit");
    command.flag("--watch", flags->watch, "Build SRC into OUT whenever it changes, with the flags below");
    command.flag("--open", flags->open, "Open the page in your browser");
    command.option("--port", "N", flags->port, "On 127.0.0.1; 0 for any. By default 7744, or any if that is taken");
    define_build_flags(command, flags->build, flags->no_cache);
    return [flags](bool json) { return run_view(*flags, json); };
}

}  // namespace shipshape::cli
