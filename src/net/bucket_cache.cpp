#include "net/bucket_cache.h"

#include "net/s3.h"

namespace shipshape {

CacheBackend bucket_cache(const std::string& address, const std::string& endpoint) {
    const auto bucket = std::make_shared<Bucket>(address, endpoint);
    const auto read = [bucket](const std::string& path) {
        std::optional<StoredObject> object = bucket->get(path);
        return object ? std::optional(Blob(std::move(object->bytes))) : std::nullopt;
    };
    const auto write = [bucket](const std::string& path, ByteView bytes) {
        bucket->put(path, {bytes, "application/octet-stream", "no-store"});
    };
    return {bucket->locate(""), read, write};
}

}  // namespace shipshape
