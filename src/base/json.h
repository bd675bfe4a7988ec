#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "base/bytes.h"

namespace shipshape {

/// Keys are sorted, so what we write does not depend on the order in which an editor saved them.
using Json = nlohmann::json;

/// For documents that people read, where keys come in a chosen order.
using OrderedJson = nlohmann::ordered_json;

/// Parses UTF-8, or UTF-16 with a byte-order mark; comments are allowed. Refuses a key that is given twice with two
/// values, and input past the limits of size and depth.
Json parse_json(ByteView bytes);

/// On one line, or indented. Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string to_json_text(const Json& value);
std::string to_pretty_text(const OrderedJson& value);

}  // namespace shipshape
