#include "net/http.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "net/transfer.h"
#include "net/url.h"

namespace shipshape {
namespace {

using namespace std::chrono_literals;

constexpr int most_tries = 5;
constexpr std::chrono::milliseconds first_wait = 200ms;
constexpr std::chrono::milliseconds longest_wait = 10s;

bool is_passing_fault(const Transfer& transfer) {
    constexpr std::array statuses{408, 429, 500, 502, 503, 504};
    const Response& response = transfer.response;
    if (!transfer.fault.empty()) return transfer.fault_may_pass;
    // This is how S3 says that an upload stalled.
    if (response.status == 400)
        return text_of(response.body).find("<Code>RequestTimeout</Code>") != std::string_view::npos;
    return std::ranges::count(statuses, response.status) > 0;
}

std::chrono::milliseconds wait_before(int next_try, const Response& response) {
    const std::string asked = response.header("retry-after");
    int seconds = 0;
    std::from_chars(asked.data(), asked.data() + asked.size(), seconds);
    return std::clamp<std::chrono::milliseconds>(std::chrono::seconds(seconds), first_wait * (1 << (next_try - 2)),
                                                 longest_wait);
}

}  // namespace

std::string Response::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

bool Transfer::receive(ByteView bytes, std::int64_t length) {
    Bytes& body = response.body;
    if (body.size() + bytes.size() > limits::file_bytes || attempt("", [&] { append(body, bytes); })) {
        fault = "the answer is larger than " + byte_size(limits::file_bytes);
        has_stopped = true;
        return false;
    }
    // Stopping costs the connection, which is dearer than a short remainder.
    constexpr std::int64_t cheap_remainder = 32'768;
    has_stopped = request.has_enough && response.status == 200 && length - std::ssize(body) > cheap_remainder &&
                  request.has_enough(body);
    return !has_stopped;
}

HttpClient::Handle HttpClient::take_handle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return new_connection();
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
}

Response HttpClient::send(const Request& request) {
    const Handle handle = take_handle();
    for (int tries = 1;; ++tries) {
        Transfer transfer{request};
        perform(handle.get(), transfer);
        requests_ += 1 + transfer.redirects;
        bytes_received_ += transfer.bytes_received;

        const bool may_pass = is_passing_fault(transfer);
        if (may_pass && tries < most_tries && !is_failing_) {
            std::this_thread::sleep_for(wait_before(tries + 1, transfer.response));
            continue;
        }
        is_failing_ = may_pass;
        if (!transfer.fault.empty())
            throw Error({public_url(request.url), "unreachable", transfer.fault,
                         "check the address and the server, and run again"});
        const std::scoped_lock lock(mutex_);
        idle_.push_back(handle);
        return std::move(transfer.response);
    }
}

}  // namespace shipshape
