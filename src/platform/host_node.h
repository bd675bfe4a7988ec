#pragma once

#include <cstdint>
#include <span>

#include <nlohmann/json.hpp>

namespace shipshape {

/// Has Node.js run the function `name` of `npm/src/host`, and waits for its result. It may read `bytes` or, for a
/// caller that lends it a buffer, fill them.
nlohmann::json call_host(const char* name, const nlohmann::json& arguments = {},
                         std::span<const std::uint8_t> bytes = {});

}  // namespace shipshape
