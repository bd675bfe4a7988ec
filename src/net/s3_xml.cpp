#include "net/s3_xml.h"

#include <algorithm>
#include <cctype>

#include <pugixml.hpp>

namespace shipshape {

ListingPage read_listing_page(ByteView xml) {
    pugi::xml_document document;
    if (document.load_buffer(xml.data(), xml.size()).status != pugi::status_ok) return {};
    const pugi::xml_node result = document.child("ListBucketResult");
    ListingPage page{.is_last = !result.empty() && !result.child("IsTruncated").text().as_bool(),
                     .next_token = result.child_value("NextContinuationToken")};
    for (const pugi::xml_node object : result.children("Contents"))
        page.sizes[object.child_value("Key")] = object.child("Size").text().as_ullong();
    return page;
}

std::string read_error_code(ByteView xml) {
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size());
    const std::string code = document.child("Error").child_value("Code");
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    return code.size() < 64 && std::ranges::all_of(code, is_letter) ? code : "";
}

}  // namespace shipshape
