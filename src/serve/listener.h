#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "serve/api.h"

namespace shipshape {

// The viewer's HTTP. cpp-httplib speaks it, or in the npm package, Node.js.

constexpr const char* loopback = "127.0.0.1";

struct HttpRequest {
    std::string method;
    std::map<std::string, std::string> headers;  ///< With names in lower case.
    ApiRequest content;                          ///< With the whole path.

    [[nodiscard]] std::string header(const std::string& name, const std::string& otherwise = "") const {
        return headers.contains(name) ? headers.at(name) : otherwise;
    }
};

struct HttpResponse {
    int status = 200;
    std::map<std::string, std::string> headers;
    Blob body;
};

/// Any thread may call these, and they do not throw.
struct HttpHandlers {
    std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;  ///< May refuse before the body is read.
    std::function<HttpResponse(const HttpRequest&)> answer;
};

struct Listener {
    int port = 0;
    std::shared_ptr<void> running;  ///< It stops when this is let go.
};

/// Serves on loopback, at any port for 0. Empty when the port cannot be had.
std::optional<Listener> listen_on(int port, const HttpHandlers& handlers);

}  // namespace shipshape
