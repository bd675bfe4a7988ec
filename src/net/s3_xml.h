#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/bytes.h"

namespace shipshape {

/// One answer to ListObjectsV2. What is no such answer is not the last page, and has no token.
struct ListingPage {
    std::map<std::string, std::uint64_t> sizes;  ///< By whole key.
    bool is_last = false;
    std::string next_token;
};

ListingPage read_listing_page(ByteView xml);

/// Such as `NoSuchBucket`; or empty. A server's own words can repeat the request's credentials, so nothing else is
/// taken.
std::string read_error_code(ByteView xml);

}  // namespace shipshape
