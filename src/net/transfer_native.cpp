#include <algorithm>
#include <array>

#include <curl/curl.h>

#include "base/text.h"
#include "net/transfer.h"
#include "platform/system.h"

namespace shipshape {
namespace {

struct Receiver {
    CURL* curl;
    Transfer& transfer;
};

template <class Number>
Number info(CURL* curl, CURLINFO name) {
    Number number = 0;
    curl_easy_getinfo(curl, name, &number);
    return number;
}

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* user) {
    const auto& [curl, transfer] = *static_cast<Receiver*>(user);
    transfer.response.status = static_cast<int>(info<long>(curl, CURLINFO_RESPONSE_CODE));
    const auto length = info<curl_off_t>(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    return transfer.receive(bytes_of(std::string_view(data, size)), length) ? size : CURL_WRITEFUNC_ERROR;
}

}  // namespace

std::shared_ptr<void> new_connection() {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    std::shared_ptr<void> handle(curl_easy_init(), curl_easy_cleanup);
    if (started != CURLE_OK || !handle) throw std::bad_alloc();
    return handle;
}

void perform(void* connection, Transfer& transfer) {
    CURL* curl = connection;
    const Request& request = transfer.request;
    Receiver receiver{curl, transfer};
    curl_slist* list = curl_slist_append(nullptr, "Expect:");
    for (const std::string& header : request.headers) list = curl_slist_append(list, header.c_str());
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(list, curl_slist_free_all);

    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "shipshape");
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    if (const Path bundle = trusted_certificates(); !bundle.empty())
        curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.string().c_str());
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, long{connect_timeout_s});
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, long{stall_timeout_s});
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request.wants_identity ? "identity" : "");
    curl_easy_setopt(curl, CURLOPT_HTTP_CONTENT_DECODING, request.wants_identity ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
    if (request.method == "PUT") {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS,
                         request.body.empty() ? "" : static_cast<const void*>(request.body.data()));
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    }
    if (const Signer* signer = request.signer) {
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, ("aws:amz:" + signer->region + ":s3").c_str());
        curl_easy_setopt(curl, CURLOPT_USERNAME, signer->key_id.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, signer->secret.c_str());
    } else {
        curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
        curl_easy_setopt(curl, CURLOPT_MAXREDIRS, long{most_redirects});
    }
    const CURLcode code = curl_easy_perform(curl);

    transfer.response.status = static_cast<int>(info<long>(curl, CURLINFO_RESPONSE_CODE));
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;)
        transfer.response.headers[lower_case(header->name)] = header->value;
    transfer.redirects = info<long>(curl, CURLINFO_REDIRECT_COUNT);
    transfer.bytes_received = info<curl_off_t>(curl, CURLINFO_SIZE_DOWNLOAD_T);
    if (code == CURLE_OK || transfer.has_stopped) return;
    constexpr std::array passing{CURLE_COULDNT_CONNECT,  CURLE_GOT_NOTHING, CURLE_PARTIAL_FILE,
                                 CURLE_SEND_ERROR,       CURLE_RECV_ERROR,  CURLE_OPERATION_TIMEDOUT,
                                 CURLE_SSL_CONNECT_ERROR};
    transfer.fault = std::string("the server gave no whole answer: ") + curl_easy_strerror(code);
    transfer.fault_may_pass = std::ranges::count(passing, code) > 0;
}

}  // namespace shipshape
