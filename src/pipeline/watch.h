#pragma once

#include <filesystem>
#include <functional>

namespace shipshape {

/// Calls `rebuild` now, and again whenever a file of `source` has changed and then held still.
[[noreturn]] void watch(const std::filesystem::path& source, const std::function<void()>& rebuild);

}  // namespace shipshape
