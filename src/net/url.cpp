#include "net/url.h"

#include <memory>

#include <curl/curl.h>

#include "base/error.h"
#include "base/text.h"

namespace shipshape {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

class Url {
public:
    explicit Url(const std::string& text) : handle_(curl_url(), curl_url_cleanup) { set(CURLUPART_URL, text.c_str()); }

    void set(CURLUPart part, const char* text) {
        const CURLUcode code = curl_url_set(handle_.get(), part, text, CURLU_ALLOW_SPACE);
        // The text itself is not shown, since it may hold a password.
        if (code != CURLUE_OK)
            fail(std::string("the URL cannot be read: ") + curl_url_strerror(code), "write it as https://host/folder");
    }

    [[nodiscard]] std::string get(CURLUPart part, unsigned flags = 0) const {
        char* text = nullptr;
        curl_url_get(handle_.get(), part, &text, flags);
        const CurlText owned(text, curl_free);
        return owned ? owned.get() : "";
    }

private:
    std::unique_ptr<CURLU, void (*)(CURLU*)> handle_;
};

}  // namespace

bool is_http_url(std::string_view text) {
    const std::string start = lower_case(text.substr(0, 8));
    return start.starts_with("http://") || start.starts_with("https://");
}

std::string url_escaped(std::string_view text) {
    if (text.empty()) return "";
    const CurlText escaped(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
    if (!escaped) throw std::bad_alloc();
    return escaped.get();
}

std::string url_escaped_path(std::string_view path) {
    const std::size_t slash = path.find('/');
    if (slash == std::string_view::npos) return url_escaped(path);
    return url_escaped(path.substr(0, slash)) + "/" + url_escaped_path(path.substr(slash + 1));
}

std::string url_under(const std::string& base, std::string_view path, std::string_view file_name) {
    Url url(base);
    std::string folder = url.get(CURLUPART_PATH);
    if (!file_name.empty() && folder.ends_with("/" + std::string(file_name)))
        folder.resize(folder.size() - file_name.size());
    for (std::size_t space = 0; (space = folder.find(' ')) != std::string::npos;) folder.replace(space, 1, "%20");
    if (!path.empty() && !folder.ends_with('/')) folder += '/';
    url.set(CURLUPART_PATH, (folder + url_escaped_path(path)).c_str());
    return url.get(CURLUPART_URL);
}

std::string url_path(const std::string& url) {
    return Url(url).get(CURLUPART_PATH);
}

std::string public_url(const std::string& url) {
    Url parsed(url);
    for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT})
        parsed.set(part, nullptr);
    return parsed.get(CURLUPART_URL);
}

}  // namespace shipshape
