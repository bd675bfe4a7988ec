#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

namespace shipshape {

/// Calls `rebuild` now, and again whenever a file of `source` has changed and then held still, until `stop`.
void watch(const std::filesystem::path& source, const std::function<void()>& rebuild, const std::stop_token& stop = {});

}  // namespace shipshape
