#include "shipshape/view.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include <fmt/format.h>

#include "base/problem_json.h"
#include "package/document.h"
#include "serve/listener.h"
#include "serve/page.h"
#include "serve/routes.h"

namespace shipshape {
namespace {

constexpr int usual_port = 7744;

/// The decoder of KTX2 textures is WebAssembly, runs in a worker from a blob, and makes functions from text.
constexpr const char* content_policy =
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

using Route = std::function<ApiResponse(Site&, const ApiRequest&)>;

HttpResponse http_response(int status, const ApiResponse& made) {
    return {status,
            {{"Cache-Control", made.lasts ? "max-age=3600" : "no-store"},
             {"Content-Security-Policy", content_policy},
             {"Content-Type", std::string(made.media_type)},
             {"Cross-Origin-Resource-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"}},
            made.bytes};
}

HttpResponse refusal(const Problem& problem) {
    return http_response(problem.rule == not_found_rule   ? 404
                         : problem.rule == forbidden_rule ? 403
                                                          : 400,
                         json_response({{"ok", false}, {"errors", to_json_list({problem})}}));
}

/// Any site can make a browser call loopback, even under a name of its own. The port may be a forwarded one.
std::optional<Problem> objection_to(const HttpRequest& request, const std::string& token) {
    const std::string host = request.header("host");
    const std::size_t colon = std::min(host.find(':'), host.size());
    const bool is_our_name = host.substr(0, colon) == loopback || host.substr(0, colon) == "localhost";
    if (!is_our_name || host.find_first_not_of("0123456789", colon + 1) != std::string::npos)
        return Problem{"", forbidden_rule, "the viewer answers only at 127.0.0.1 and localhost",
                       "open the address that shipshape view printed"};
    const bool reads = request.method == "GET" || request.method == "HEAD";
    const std::string site = request.header("sec-fetch-site", "none");
    const bool is_foreign =
        (site != "none" && site != "same-origin") ||
        ((!reads || request.headers.contains("origin")) && request.header("origin") != "http://" + host);
    if (is_foreign && !(reads && request.content.path == "/"))
        return Problem{"", forbidden_rule, "the viewer answers only its own page",
                       "open the address that shipshape view printed"};
    if (!reads && request.header("shipshape-token") != token)
        return Problem{"", forbidden_rule, "this page was not opened from this run of the viewer", reload_remedy};
    return std::nullopt;
}

class Viewer {
public:
    explicit Viewer(const ViewOptions& options) : site_(options) {}

    void serve(const ViewOptions& options) {
        const int port = options.port.value_or(usual_port);
        if (port < 0 || port > 65'535)
            fail(fmt::format("there is no port {}", port), "use one from 1 to 65535, or 0 for any");
        const auto screen = [this](const HttpRequest& request) {
            const std::optional<Problem> objection = objection_to(request, token_);
            return objection ? std::optional(refusal(*objection)) : std::nullopt;
        };
        const HttpHandlers handlers{screen, [this](const HttpRequest& request) { return answer(request); }};
        std::optional<Listener> listener = listen_on(port, handlers);
        if (!listener && !options.port) listener = listen_on(0, handlers);
        if (!listener) {
            throw Error({"", "port-taken", fmt::format("port {} is in use, or is not open to you", port),
                         "name another with --port, or leave that out"});
        }
        if (site_.builder() != nullptr) site_.builder()->start();
        if (options.on_ready) options.on_ready(fmt::format("http://{}:{}/", loopback, listener->port));
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, options.stop, [] { return false; });
    }

private:
    /// The first that fits is taken. A path that ends in `/` takes every path under it.
    using Routes = std::vector<std::pair<std::string, Route>>;

    ApiResponse route(const Routes& routes, ApiRequest ask) {
        for (const auto& [path, take] : routes) {
            if (path.ends_with('/') ? !ask.path.starts_with(path) : ask.path != path) continue;
            ask.path.erase(0, path.size());
            return take(site_, ask);
        }
        throw Error({ask.path, not_found_rule, "the viewer has no such address", reload_remedy});
    }

    HttpResponse answer(const HttpRequest& request) {
        const bool reads = request.method == "GET" || request.method == "HEAD";
        std::unique_lock one_at_a_time(writing_, std::defer_lock);
        if (!reads) one_at_a_time.lock();
        HttpResponse response;
        const std::optional<Problem> problem = attempt("", [&] {
            response = http_response(200, route(reads                      ? reads_
                                                : request.method == "POST" ? writes_
                                                                           : Routes(),
                                                request.content));
        });
        return problem ? refusal(*problem) : response;
    }

    ApiResponse status() {
        OrderedJson json = routes::status(site_);
        json["token"] = token_;
        return json_response(json);
    }

    Site site_;
    std::string token_ = new_uuid();
    std::mutex writing_;
    Routes reads_{{"/api/status", [this](Site&, const ApiRequest&) { return status(); }},
                  {"/api/sources", routes::sources},
                  {"/api/clip-files", routes::clip_files},
                  {"/api/settings", routes::show_settings},
                  {"/api/anchor", routes::socket_anchor},
                  {"/api/verdict", routes::verdict},
                  {"/api/inspect", routes::inspection},
                  {"/api/picture", routes::picture},
                  {"/api/package", routes::show_package},
                  {"/api/play", routes::read_play},
                  {"/out/", routes::built_file},
                  {"/draft/", routes::draft_file},
                  {"/source/", routes::source_file},
                  {"/", routes::page_file}};
    Routes writes_{{"/api/cut", routes::cut},
                   {"/api/drop", routes::drop},
                   {"/api/settings", routes::change_settings},
                   {"/api/settings/undo", routes::undo_settings},
                   {"/api/settings/redo", routes::redo_settings},
                   {"/api/package/import", routes::import_model},
                   {"/api/package/part", routes::edit_part},
                   {"/api/package/undo", routes::undo},
                   {"/api/package/redo", routes::redo},
                   {"/api/play", routes::save_play}};
};

}  // namespace

void view(const ViewOptions& options) {
    if (page_files().empty())
        throw Error({"", "bad-usage", "this library was built without the viewer's page",
                     "run the shipshape program, or build with -DSHIPSHAPE_VIEWER=ON after npm ci"});
    or_throw([&] { Viewer(options).serve(options); });
}

}  // namespace shipshape
