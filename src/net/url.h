#pragma once

#include <string>
#include <string_view>

namespace shipshape {

bool is_http_url(std::string_view text);

/// Percent-encodes all but letters, digits and `-._~`.
std::string url_escaped(std::string_view text);

/// The same, keeping `/`.
std::string url_escaped_path(std::string_view path);

/// The URL of `path` under the folder at `base`, which keeps its query. A base that ends in `file_name` means the
/// folder that holds that file.
std::string url_under(const std::string& base, std::string_view path, std::string_view file_name = "");

/// The path of a URL, still escaped.
std::string url_path(const std::string& url);

/// For messages: without its user, password and query, which may be secrets.
std::string public_url(const std::string& url);

}  // namespace shipshape
