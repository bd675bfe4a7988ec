#pragma once

#include "verify/store.h"

namespace shipshape {

/// The files under a URL. An empty path is the URL itself.
std::unique_ptr<Store> open_http_store(const std::string& url);

}  // namespace shipshape
