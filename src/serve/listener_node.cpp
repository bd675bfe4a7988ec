#include "base/limits.h"
#include "platform/host_node.h"
#include "platform/system.h"
#include "serve/listener.h"

namespace shipshape {
namespace {

void answer_requests(const HttpHandlers& handlers) {
    for (nlohmann::json asked; !(asked = call_host("nextRequest")).is_null();) {
        HttpRequest request{asked.at("method"), asked.at("headers"), {asked.at("path"), asked.at("query")}};
        const nlohmann::json id{{"id", asked.at("id")}};
        std::optional<HttpResponse> response = handlers.screen(request);
        if (!response) {
            const nlohmann::json size = call_host("receiveBody", id);
            if (size.is_null()) continue;
            Bytes body(size.get<std::size_t>());
            call_host("copyBody", id, body);
            request.content.body = text_of(body);
            response = handlers.answer(request);
        }
        call_host("respond", {{"id", asked.at("id")}, {"status", response->status}, {"headers", response->headers}},
                  response->body.view());
    }
}

}  // namespace

std::optional<Listener> listen_on(int port, const HttpHandlers& handlers) {
    const nlohmann::json bound =
        call_host("listen", {{"host", loopback}, {"port", port}, {"mostBytes", limits::file_bytes}});
    if (bound.is_null()) return std::nullopt;
    // A browser opens six connections.
    std::vector<std::shared_ptr<void>> threads(6);
    for (std::shared_ptr<void>& thread : threads) thread = start_thread([handlers] { answer_requests(handlers); });
    return Listener{bound, {nullptr, [threads](void*) { call_host("stopListening"); }}};
}

}  // namespace shipshape
