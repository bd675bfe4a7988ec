#include "verify/http_store.h"

#include <charconv>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "base/file_kind.h"
#include "base/text.h"
#include "formats/manifest.h"
#include "gltf/glb.h"
#include "net/http.h"
#include "net/url.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Holds the JSON of most rigid models.
constexpr std::uint64_t usual_start_bytes = 8192;

/// As a browser would send it.
std::string checked_origin(std::string origin) {
    if (origin.ends_with('/')) origin.pop_back();
    const bool is_bare =
        is_http_url(origin) && origin.find_first_of("/?#@ \r\n", origin.find("//") + 2) == std::string::npos;
    if (!origin.empty() && !is_bare)
        throw Error(
            {"", "bad-usage", "--origin is not a site's scheme and host", "write it as https://game.example.com"});
    return lower_case(origin);
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// How many bytes reach to the end of the JSON chunk, as far as `start` shows. What is no GLB needs no more.
std::uint64_t bytes_wanted(ByteView start) {
    if (start.size() < glb_json_offset) return glb_json_offset;
    std::uint64_t wanted = start.size();
    attempt("", [&] { wanted = glb_json_offset + read_glb_lengths(start).json; });
    return wanted;
}

class HttpStore final : public Store {
public:
    HttpStore(std::string base, std::string origin) : base_(std::move(base)), origin_(std::move(origin)) {}

    [[nodiscard]] std::string locate(const std::string& path) const override { return public_url(url_of(path)); }
    [[nodiscard]] bool is_remote() const override { return true; }

    std::optional<Fetched> whole(const std::string& path) override {
        std::optional<Response> response = send({.url = url_of(path)});
        if (!response) return std::nullopt;
        if (response->status != 200) refuse(path, *response);
        const std::uint64_t size = response->body.size();
        return Fetched{Blob(std::move(response->body)), size};
    }

    std::optional<Fetched> glb_start(const std::string& path) override {
        const auto ready = prefetched_.find(path);
        if (ready == prefetched_.end()) return fetch_start(path, usual_start_bytes);
        if (ready->second.error) throw Error(*ready->second.error);
        return ready->second.fetched;
    }

    void prefetch(const std::vector<std::vector<Wanted>>& assets) override {
        for (const std::vector<Wanted>& files : assets) {
            for (const Wanted& file : files) prefetched_.try_emplace(file.path);
        }
        std::mutex results;
        for_each_concurrently(assets.size(), [&](std::size_t asset) {
            // An asset's LODs have much the same JSON, so each says how much to ask of the next.
            std::uint64_t guess = usual_start_bytes;
            for (const Wanted& file : assets[asset]) {
                Outcome outcome;
                outcome.error = attempt(locate(file.path), [&] {
                    outcome.fetched =
                        fetch_start(file.path, file.json_bytes > 0 ? glb_json_offset + file.json_bytes : guess);
                });
                if (outcome.fetched) guess = (bytes_wanted(outcome.fetched->bytes.view()) * 21 / 20) + 256;
                const std::scoped_lock lock(results);
                prefetched_.at(file.path) = std::move(outcome);
            }
        });
    }

    void report_traffic(VerifyReport& report) const override {
        report.traffic = {client_.requests(), client_.bytes_received()};
        if (lacks_cors_) {
            report.warnings.push_back(
                {locate(""), "no-cors",
                 "the server's Access-Control-Allow-Origin header does not allow " + origin_ +
                     ", so a game there cannot load these files",
                 "allow that origin, or *, in the server's CORS rules; then empty the CDN's cache"});
        }
        if (spoils_ranges_) {
            report.warnings.push_back(
                {locate(""), "no-ranges",
                 "the server does not answer range requests plainly, so more was downloaded than verify needs",
                 "let it serve byte ranges of .glb files, uncompressed and with their length"});
        }
    }

private:
    struct Outcome {
        std::optional<Fetched> fetched;
        std::optional<Problem> error;
    };

    [[nodiscard]] std::string url_of(const std::string& path) const { return url_under(base_, path, manifest_name); }

    [[noreturn]] void refuse(const std::string& path, const Response& response) const {
        const bool is_denied = response.status == 401 || response.status == 403;
        throw Error({locate(path), "unreachable", fmt::format("the server answered {}", response.status),
                     is_denied ? "let players read it; some servers also answer so for a file that is missing"
                               : "check the server, and run again"});
    }

    /// Empty when the server says that there is no such file.
    std::optional<Response> send(Request request) {
        // An answer that was made for another origin, or for none, must not be kept for players.
        request.headers.emplace_back("Cache-Control: no-store");
        if (!origin_.empty()) request.headers.push_back("Origin: " + origin_);
        Response response = client_.send(request);
        if (response.status == 404 || response.status == 410) return std::nullopt;
        const std::string allowed = response.header("access-control-allow-origin");
        if (response.status / 100 == 2 && !origin_.empty() && allowed != "*" && allowed != origin_) lacks_cors_ = true;
        return response;
    }

    /// Each request begins at byte 0, so what is judged never comes from two versions of a file.
    std::optional<Fetched> fetch_start(const std::string& path, std::uint64_t length, bool is_second = false) {
        std::optional<Response> response =
            send({.url = url_of(path),
                  .headers = {fmt::format("Range: bytes=0-{}", length - 1)},
                  .wants_identity = true,
                  .has_enough = [](ByteView start) { return start.size() >= bytes_wanted(start); }});
        if (!response) return std::nullopt;
        if (response->status == 416) {
            // That is the right answer only for an empty file.
            std::optional<Fetched> fetched = whole(path);
            if (fetched && fetched->size > 0) spoils_ranges_ = true;
            return fetched;
        }
        if (response->status != 200 && response->status != 206) refuse(path, *response);
        const std::string range = response->header("content-range");
        const std::string coding = response->header("content-encoding");
        const std::uint64_t received = response->body.size();
        const bool is_part = response->status == 206;
        const std::optional<std::uint64_t> size =
            is_part ? whole_number(range.substr(range.find('/') + 1))
                    : whole_number(response->header("content-length")).value_or(received);
        // A proxy can pass on a range as if it were the file, which would look like a truncated upload.
        const bool may_be_part = !is_part && received == length && size == length;
        // Without the file's length, a truncated upload would pass.
        const bool is_usable = (coding.empty() || coding == "identity") && size && !may_be_part &&
                               (!is_part || (range.starts_with(fmt::format("bytes 0-{}/", received - 1)) &&
                                             received == std::min(length, *size)));
        if (!is_usable || (!is_part && *size > length && file_kind(response->body) == FileKind::glb))
            spoils_ranges_ = true;
        if (!is_usable) return whole(path);
        const std::uint64_t wanted = bytes_wanted(response->body);
        if (received >= std::min(wanted, *size)) return Fetched{Blob(std::move(response->body)), *size};
        return is_second ? whole(path) : fetch_start(path, wanted, true);
    }

    std::string base_;
    std::string origin_;
    HttpClient client_;
    std::map<std::string, Outcome> prefetched_;
    std::atomic<bool> lacks_cors_ = false;
    std::atomic<bool> spoils_ranges_ = false;
};

}  // namespace

std::unique_ptr<Store> open_http_store(const std::string& url, const std::string& origin) {
    return std::make_unique<HttpStore>(url, checked_origin(origin));
}

}  // namespace shipshape
