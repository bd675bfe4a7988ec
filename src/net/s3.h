#pragma once

#include <map>
#include <optional>
#include <string>

#include "net/http.h"

namespace shipshape {

struct StoredObject {
    Bytes bytes;
    std::string etag;
    std::string note;  ///< What `Upload::note` was.
};

struct Upload {
    ByteView bytes;
    std::string content_type;
    std::string cache_control;
    std::string note;  ///< Plain ASCII, kept with the object as metadata.

    /// Write only if the object still has this ETag; an empty one means only if there is no object.
    std::optional<std::string> if_etag;
};

/// The objects under one prefix of an S3-compatible bucket. Keys are relative to the prefix. Any thread may call it.
/// No message of its own ever holds a credential.
class Bucket {
public:
    /// `address` is `s3://BUCKET/PREFIX`. Credentials, the region and a default for `endpoint` come from the usual
    /// `AWS_*` variables, and from nowhere else.
    Bucket(const std::string& address, const std::string& endpoint);

    /// For messages.
    [[nodiscard]] std::string locate(const std::string& key) const;

    /// Every key with its size, over however many pages.
    std::map<std::string, std::uint64_t> list();

    std::optional<StoredObject> get(const std::string& key);

    /// False when its condition did not hold.
    bool put(const std::string& key, const Upload& upload);

    void remove(const std::string& key);

    [[nodiscard]] std::uint64_t requests() const { return client_.requests(); }

private:
    Response send(Request request);
    [[nodiscard]] std::string object_url(const std::string& key) const;
    [[noreturn]] void refuse(const std::string& key, const Response& response) const;

    std::string name_;
    std::string prefix_;  ///< Empty, or ending in `/`.
    std::string url_;     ///< Of the bucket.
    Signer signer_;
    std::string session_token_;
    HttpClient client_;
};

}  // namespace shipshape
