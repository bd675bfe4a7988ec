#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace shipshape {

/// For AWS Signature Version 4.
struct Signer {
    std::string region;
    std::string key_id;
    std::string secret;
};

struct Request {
    std::string method = "GET";
    std::string url;
    std::vector<std::string> headers;
    ByteView body;

    /// Ask for the bytes as they are stored. Otherwise a compressed answer is welcome, and is decoded.
    bool wants_identity = false;

    /// When the server answers with a whole file of known length, stop once this returns true for what has arrived.
    std::function<bool(ByteView)> has_enough;

    const Signer* signer = nullptr;  ///< A signed request follows no redirect.
};

struct Response {
    int status = 0;
    std::map<std::string, std::string> headers;  ///< Of the last answer, with names in lower case.
    Bytes body;

    /// Empty when there is none.
    [[nodiscard]] std::string header(const std::string& name) const;
};

/// Sends requests from any number of threads, over connections that it keeps open.
class HttpClient {
public:
    /// Tries up to five times, with growing waits, after a broken connection or handshake, a time-out, or a status that
    /// asks for that (408, 429, 500, 502 to 504). Returns the last answer, whatever its status; throws when there was
    /// none.
    Response send(const Request& request);

    [[nodiscard]] std::uint64_t requests() const { return requests_; }
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    using Handle = std::shared_ptr<void>;
    Handle take_handle();

    std::mutex mutex_;
    std::vector<Handle> idle_;  ///< Each holds its own connection.
    std::atomic<std::uint64_t> requests_ = 0;
    std::atomic<std::uint64_t> bytes_received_ = 0;

    /// After a request has used all its tries, others get one each, so that a dead server is reported in seconds.
    std::atomic<bool> is_failing_ = false;
};

}  // namespace shipshape
