#pragma once

#include "net/http.h"

namespace shipshape {

// One try of a request. libcurl makes it, or in the npm package, Node.js.

constexpr int most_redirects = 5;
constexpr int connect_timeout_s = 10;
constexpr int stall_timeout_s = 20;

struct Transfer {
    const Request& request;
    Response response;
    std::string fault;            ///< Why there is no whole answer.
    bool fault_may_pass = false;  ///< A broken connection or handshake, or a time-out.
    bool has_stopped = false;     ///< By the wish of `receive`.
    std::uint64_t redirects = 0;
    std::uint64_t bytes_received = 0;

    /// Takes more of a body of `length` bytes in all, or -1, once the status is set. False when no more is wanted.
    bool receive(ByteView bytes, std::int64_t length);
};

/// What keeps a connection open between transfers.
std::shared_ptr<void> new_connection();

void perform(void* connection, Transfer& transfer);

}  // namespace shipshape
