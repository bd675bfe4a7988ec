#pragma once

#include "base/cache.h"

namespace shipshape {

/// A cache under `s3://BUCKET/PREFIX`, for several machines to share.
CacheBackend bucket_cache(const std::string& address, const std::string& endpoint);

}  // namespace shipshape
