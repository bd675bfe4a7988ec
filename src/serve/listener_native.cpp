#include <httplib.h>

#include "base/limits.h"
#include "base/text.h"
#include "platform/system.h"
#include "serve/listener.h"

namespace shipshape {
namespace {

HttpRequest request_of(const httplib::Request& request) {
    HttpRequest own{request.method, {}, {request.path, {request.params.begin(), request.params.end()}, request.body}};
    for (const auto& [name, value] : request.headers) own.headers.emplace(lower_case(name), value);
    return own;
}

void send(const HttpResponse& own, httplib::Response& response) {
    response.status = own.status;
    for (const auto& [name, value] : own.headers) response.set_header(name, value);
    response.body = text_of(own.body.view());
}

}  // namespace

std::optional<Listener> listen_on(int port, const HttpHandlers& handlers) {
    const auto server = std::make_shared<httplib::Server>();
    // The library's default would let a second viewer share the port, as this option would on Windows.
    server->set_socket_options([](socket_t socket) {
        const int reuses = host_system() == System::windows ? 0 : 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, text_of(bytes_of(std::span(&reuses, 1))).data(), sizeof reuses);
    });
    server->set_tcp_nodelay(true);
    server->set_payload_max_length(limits::file_bytes);
    server->set_pre_routing_handler([handlers](const httplib::Request& request, httplib::Response& response) {
        const std::optional<HttpResponse> refusal = handlers.screen(request_of(request));
        if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
        send(*refusal, response);
        return httplib::Server::HandlerResponse::Handled;
    });
    const auto answer = [handlers](const httplib::Request& request, httplib::Response& response) {
        send(handlers.answer(request_of(request)), response);
    };
    server->Get(R"([\s\S]*)", answer).Post(R"([\s\S]*)", answer);

    if (port == 0) {
        port = server->bind_to_any_port(loopback);
    } else if (!server->bind_to_port(loopback, port)) {
        port = -1;
    }
    if (port < 0) return std::nullopt;
    std::shared_ptr<void> thread = start_thread([server] { server->listen_after_bind(); });
    server->wait_until_ready();
    return Listener{port, {nullptr, [server, thread](void*) { server->stop(); }}};
}

}  // namespace shipshape
