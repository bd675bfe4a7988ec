#pragma once

#include "verify/store.h"

namespace shipshape {

/// The files under a URL. An empty path is the URL itself. `origin` is the game's, or empty.
std::unique_ptr<Store> open_http_store(const std::string& url, const std::string& origin);

}  // namespace shipshape
