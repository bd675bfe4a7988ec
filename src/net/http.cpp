#include "net/http.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <thread>

#include <curl/curl.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "net/url.h"
#include "platform/system.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

using namespace std::chrono_literals;

constexpr int most_tries = 5;
constexpr long most_redirects = 5;
constexpr long connect_timeout_s = 10;
constexpr long stall_timeout_s = 20;
constexpr std::chrono::milliseconds first_wait = 200ms;
constexpr std::chrono::milliseconds longest_wait = 10s;

struct Transfer {
    CURL* handle;
    const Request& request;
    Response response;
    bool stopped_early = false;
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* user) {
    Transfer& transfer = *static_cast<Transfer*>(user);
    Bytes& body = transfer.response.body;
    if (body.size() + size > limits::file_bytes) return CURL_WRITEFUNC_ERROR;
    if (attempt("", [&] { append(body, bytes_of(std::string_view(data, size))); })) return CURL_WRITEFUNC_ERROR;
    long status = 0;
    curl_off_t length = -1;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer.handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    // Stopping costs the connection, which is dearer than a short remainder.
    constexpr curl_off_t cheap_remainder = 32'768;
    transfer.stopped_early = transfer.request.has_enough && status == 200 &&
                             length - std::ssize(body) > cheap_remainder && transfer.request.has_enough(body);
    return transfer.stopped_early ? CURL_WRITEFUNC_ERROR : size;
}

CURLcode perform(Transfer& transfer) {
    CURL* curl = transfer.handle;
    const Request& request = transfer.request;
    curl_slist* list = curl_slist_append(nullptr, "Expect:");
    for (const std::string& header : request.headers) list = curl_slist_append(list, header.c_str());
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(list, curl_slist_free_all);

    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "shipshape");
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    // libcurl's own default is a file beside where it was installed, which another machine lacks.
    if (const Path bundle = trusted_certificates(); !bundle.empty())
        curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.string().c_str());
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_timeout_s);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stall_timeout_s);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request.wants_identity ? "identity" : "");
    curl_easy_setopt(curl, CURLOPT_HTTP_CONTENT_DECODING, request.wants_identity ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    if (request.method == "PUT") {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.empty() ? "" : text_of(request.body).begin());
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    }
    if (const Signer* signer = request.signer) {
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, ("aws:amz:" + signer->region + ":s3").c_str());
        curl_easy_setopt(curl, CURLOPT_USERNAME, signer->key_id.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, signer->secret.c_str());
    } else {
        curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
        curl_easy_setopt(curl, CURLOPT_MAXREDIRS, most_redirects);
    }
    const CURLcode code = curl_easy_perform(curl);

    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    transfer.response.status = static_cast<int>(status);
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
        transfer.response.headers[lower_case(header->name)] = header->value;
    }
    return transfer.stopped_early ? CURLE_OK : code;
}

bool is_passing_fault(CURLcode code, const Response& response) {
    constexpr std::array codes{CURLE_COULDNT_CONNECT, CURLE_GOT_NOTHING,        CURLE_PARTIAL_FILE,
                               CURLE_SEND_ERROR,      CURLE_RECV_ERROR,         CURLE_HTTP2,
                               CURLE_HTTP2_STREAM,    CURLE_OPERATION_TIMEDOUT, CURLE_SSL_CONNECT_ERROR};
    constexpr std::array statuses{408, 429, 500, 502, 503, 504};
    if (code != CURLE_OK) return std::ranges::count(codes, code) > 0;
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

HttpClient::Handle HttpClient::take_handle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_back(curl_easy_init(), curl_easy_cleanup);
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    if (!handle) throw std::bad_alloc();
    return handle;
}

Response HttpClient::send(const Request& request) {
    const Handle handle = take_handle();
    for (int tries = 1;; ++tries) {
        Transfer transfer{handle.get(), request};
        const CURLcode code = perform(transfer);
        long redirects = 0;
        curl_off_t received = 0;
        curl_easy_getinfo(handle.get(), CURLINFO_REDIRECT_COUNT, &redirects);
        curl_easy_getinfo(handle.get(), CURLINFO_SIZE_DOWNLOAD_T, &received);
        requests_ += 1 + redirects;
        bytes_received_ += received;

        const bool may_pass = is_passing_fault(code, transfer.response);
        if (may_pass && tries < most_tries && !is_failing_) {
            std::this_thread::sleep_for(wait_before(tries + 1, transfer.response));
            continue;
        }
        is_failing_ = may_pass;
        if (code != CURLE_OK) {
            throw Error({public_url(request.url), "unreachable",
                         code == CURLE_WRITE_ERROR
                             ? "the answer is larger than " + byte_size(limits::file_bytes)
                             : std::string("the server gave no whole answer: ") + curl_easy_strerror(code),
                         "check the address and the server, and run again"});
        }
        const std::scoped_lock lock(mutex_);
        idle_.push_back(handle);
        return std::move(transfer.response);
    }
}

}  // namespace shipshape
