#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "base/bytes.h"

// Compiled once, in json.cpp. For the same reason, parse and print only through the functions below.
extern template class nlohmann::basic_json<>;
extern template class nlohmann::basic_json<nlohmann::ordered_map>;

namespace shipshape {

/// Keys are sorted, so what we write does not depend on the order in which an editor saved them.
using Json = nlohmann::json;

/// For documents that people read, where keys come in a chosen order.
using OrderedJson = nlohmann::ordered_json;

/// Of text that is UTF-8, or UTF-16 with a byte-order mark. The mark is left out.
std::string plain_text(ByteView bytes);

/// Parses UTF-8, or UTF-16 with a byte-order mark; comments are allowed. Refuses a key that is given twice with two
/// values, and input past the limits of size and depth.
Json parse_json(ByteView bytes);

/// The same, for a document that will be written back: its keys keep their order.
OrderedJson parse_ordered_json(ByteView bytes);

/// Of text that this program wrote or has already checked. Empty text gives null.
Json from_json_text(std::string_view text);

/// The same, with keys in their order.
OrderedJson from_ordered_text(std::string_view text);

/// Of text that parses.
bool has_comments(ByteView bytes);

/// Indented, but with each list of numbers on one line, as people write them.
std::string to_compact_text(const OrderedJson& value);

/// On one line, or indented. Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string to_json_text(const Json& value);
std::string to_ordered_text(const OrderedJson& value);
std::string to_pretty_text(const OrderedJson& value);

}  // namespace shipshape
