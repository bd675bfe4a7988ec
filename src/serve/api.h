#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/field.h"

namespace shipshape {

/// A request of the viewer's page, without the HTTP.
struct ApiRequest {
    std::string path;  ///< Decoded, and less the part that chose the route.
    std::map<std::string, std::string> query;
    std::string_view body;

    /// Empty when it is not given.
    [[nodiscard]] std::string parameter(const std::string& name) const {
        return query.contains(name) ? query.at(name) : "";
    }
};

struct ApiResponse {
    Blob bytes;
    std::string_view media_type = "application/json";
    bool lasts = false;  ///< Its address changes when its bytes do.
};

constexpr const char* reload_remedy = "reload the page";

/// The rules of the errors that have an HTTP status of their own.
constexpr const char* not_found_rule = "not-found";
constexpr const char* forbidden_rule = "forbidden";

inline ApiResponse json_response(const OrderedJson& json) {
    return {blob_of(to_pretty_text(json))};
}

}  // namespace shipshape
