#include "shipshape/view.h"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "base/limits.h"
#include "base/problem_json.h"
#include "package/document.h"
#include "serve/routes.h"

namespace shipshape {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr int usual_port = 7744;

/// The decoder of KTX2 textures is WebAssembly, runs in a worker from a blob, and makes functions from text.
constexpr const char* content_policy =
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

using Route = std::function<ApiResponse(Site&, const ApiRequest&)>;

void refuse(const Problem& problem, httplib::Response& response) {
    response.status = problem.rule == not_found_rule ? 404 : problem.rule == forbidden_rule ? 403 : 400;
    response.set_header("Cache-Control", "no-store");
    response.set_content(to_pretty_text({{"ok", false}, {"errors", to_json_list({problem})}}), "application/json");
}

/// Any site can make a browser call loopback, even under a name of its own. The port may be a forwarded one.
std::optional<Problem> objection_to(const httplib::Request& request, const std::string& token) {
    const std::string host = request.get_header_value("Host");
    const std::size_t colon = std::min(host.find(':'), host.size());
    const bool is_our_name = host.substr(0, colon) == loopback || host.substr(0, colon) == "localhost";
    if (!is_our_name || host.find_first_not_of("0123456789", colon + 1) != std::string::npos)
        return Problem{"", forbidden_rule, "the viewer answers only at 127.0.0.1 and localhost",
                       "open the address that shipshape view printed"};
    const bool reads = request.method == "GET" || request.method == "HEAD";
    const std::string site = request.get_header_value("Sec-Fetch-Site", "none");
    const bool is_foreign =
        (site != "none" && site != "same-origin") ||
        ((!reads || request.has_header("Origin")) && request.get_header_value("Origin") != "http://" + host);
    if (is_foreign && !(reads && request.path == "/"))
        return Problem{"", forbidden_rule, "the viewer answers only its own page",
                       "open the address that shipshape view printed"};
    if (!reads && request.get_header_value("Shipshape-Token") != token)
        return Problem{"", forbidden_rule, "this page was not opened from this run of the viewer", reload_remedy};
    return std::nullopt;
}

class Viewer {
public:
    explicit Viewer(const ViewOptions& options) : site_(options.built, options.source) {
        // The library's default would let a second viewer share the port.
        server_.set_socket_options(
            [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
        server_.set_tcp_nodelay(true);
        server_.set_payload_max_length(limits::file_bytes);
        server_.set_default_headers({{"Content-Security-Policy", content_policy},
                                     {"X-Content-Type-Options", "nosniff"},
                                     {"Cross-Origin-Resource-Policy", "same-origin"}});
        server_.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            const std::optional<Problem> objection = objection_to(request, token_);
            if (!objection) return httplib::Server::HandlerResponse::Unhandled;
            refuse(*objection, response);
            return httplib::Server::HandlerResponse::Handled;
        });
        get("/api/status", [this](Site& site, const ApiRequest&) {
            OrderedJson json = routes::status(site);
            json["token"] = token_;
            return json_response(json);
        });
        get("/api/sources", routes::sources);
        get("/api/verdict", routes::verdict);
        get("/api/inspect", routes::inspection);
        get("/api/picture", routes::picture);
        get("/api/package", routes::show_package);
        get("/api/play", routes::read_play);
        post("/api/cut", routes::cut);
        post("/api/package/import", routes::import_model);
        post("/api/package/part", routes::edit_part);
        post("/api/package/undo", routes::undo);
        post("/api/package/redo", routes::redo);
        post("/api/play", routes::save_play);
        get("/out/", routes::built_file);
        get("/source/", routes::source_file);
        get("/", routes::page_file);
    }

    void serve(const ViewOptions& options) {
        int port = options.port.value_or(usual_port);
        if (port < 0 || port > 65'535)
            fail(fmt::format("there is no port {}", port), "use one from 1 to 65535, or 0 for any");
        if (port != 0 && !server_.bind_to_port(loopback, port)) {
            // This lets it try again.
            server_.stop();
            port = options.port ? -1 : 0;
        }
        if (port == 0) port = server_.bind_to_any_port(loopback);
        if (port < 0) {
            throw Error({"", "port-taken",
                         fmt::format("port {} is in use, or is not open to you", options.port.value_or(0)),
                         "name another with --port, or leave that out"});
        }
        const std::jthread listener([this] { server_.listen_after_bind(); });
        server_.wait_until_ready();
        // Whatever ends this, the listener must stop before it is joined.
        const std::unique_ptr<httplib::Server, void (*)(httplib::Server*)> closer(
            &server_, [](httplib::Server* server) { server->stop(); });
        if (options.on_ready) options.on_ready(fmt::format("http://{}:{}/", loopback, port));
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, options.stop, [] { return false; });
    }

private:
    void answer(const std::string& prefix, const Route& route, const httplib::Request& request,
                httplib::Response& response) {
        const ApiRequest ask{
            request.path.substr(prefix.size()), {request.params.begin(), request.params.end()}, request.body};
        const std::optional<Problem> problem = attempt("", [&] {
            const ApiResponse made = route(site_, ask);
            response.set_header("Cache-Control", made.lasts ? "max-age=3600" : "no-store");
            response.set_content(std::string(text_of(made.bytes.view())), std::string(made.media_type));
        });
        if (problem) refuse(*problem, response);
    }

    /// A prefix that ends in `/` takes every path under it.
    void get(const std::string& prefix, const Route& route) {
        server_.Get(prefix.ends_with('/') ? prefix + R"([\s\S]*)" : prefix,
                    [=, this](const httplib::Request& request, httplib::Response& response) {
                        answer(prefix, route, request, response);
                    });
    }

    void post(const std::string& path, const Route& route) {
        server_.Post(path, [=, this](const httplib::Request& request, httplib::Response& response) {
            const std::scoped_lock one_at_a_time(writing_);
            answer(path, route, request, response);
        });
    }

    Site site_;
    std::string token_ = new_uuid();
    std::mutex writing_;
    httplib::Server server_;
};

}  // namespace

void view(const ViewOptions& options) {
    or_throw([&] { Viewer(options).serve(options); });
}

}  // namespace shipshape
