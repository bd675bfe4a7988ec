#include "shipshape/view.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/values.h"

namespace shipshape::cli {
namespace {

struct ViewFlags {
    std::string built;
    std::string source;
    std::string port;
};

Status run_view(const ViewFlags& flags, bool json) {
    ViewOptions options{.built = flags.built, .source = flags.source};
    if (!flags.port.empty()) {
        if (flags.port.size() > 5 || flags.port.find_first_not_of("0123456789") != std::string::npos)
            refuse_value(flags.port, "--port N");
        options.port = std::stoi(flags.port);
    }
    options.on_ready = [&](const std::string& url) {
        print(json ? fmt::format("{{\"ok\": true, \"url\": {}}}\n", json_string(url)) : fmt::format("Open {}\n", url));
        print_note("Showing " + printable(flags.built) +
                   (flags.source.empty() ? "; add --src to compare and to edit" : "") + ". Ctrl+C stops.");
    };
    view(options);
    return Status::fine;
}

}  // namespace

Action define_view(Command& command) {
    const auto flags = std::make_shared<ViewFlags>();
    command.describe("Look at, edit and playtest a built folder in a browser",
                     "  shipshape view out\n  shipshape view out --src models");
    command.required("OUT", flags->built, "The folder that shipshape build wrote");
    command.option("--src", "SRC", flags->source, "What it was built from, to compare with and to edit");
    command.option("--port", "N", flags->port, "On 127.0.0.1; 0 for any. By default 7744, or any if that is taken");
    return [flags](bool json) { return run_view(*flags, json); };
}

}  // namespace shipshape::cli
