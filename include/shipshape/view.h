#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "shipshape/build.h"

namespace shipshape {

struct ViewOptions {
    std::filesystem::path built;   ///< The folder that `build` wrote.
    std::filesystem::path source;  ///< What it was built from, to compare with and to edit; may be empty.
    std::optional<int> port;       ///< 0 for any free one. Unset, it is 7744, or any if that is taken.

    /// Called once, when the page can be opened.
    std::function<void(const std::string& url)> on_ready;
    std::stop_token stop;

    /// Set it to build `source` into `built` now and whenever it changes. Its `source` and `output` are not used.
    std::optional<BuildOptions> watch;
    /// Called after each such build, from another thread. What stopped a whole build is among the errors.
    std::function<void(const BuildReport& report)> on_built;
};

/// Serves the viewer on 127.0.0.1 until `stop` is requested and any build has ended. Throws `Error` if it cannot begin.
void view(const ViewOptions& options);

}  // namespace shipshape
