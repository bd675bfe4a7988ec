#include "net/s3.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "net/s3_xml.h"
#include "net/url.h"
#include "platform/system.h"

namespace shipshape {
namespace {

constexpr std::string_view scheme = "s3://";
constexpr const char* note_header = "x-amz-meta-shipshape";

/// The first of these variables that is set.
std::string variable(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        std::string value = environment_variable(name);
        if (value.empty()) continue;
        if (value.find_first_of("\r\n") != std::string::npos) {
            fail(fmt::format("{} has a line break in it", name), "set it again without one");
        }
        return value;
    }
    return "";
}

bool is_plain_name(std::string_view text) {
    return !text.empty() && url_escaped(text) == text;
}

std::string bucket_url(const std::string& name, const std::string& region, const std::string& endpoint) {
    if (endpoint.empty()) {
        // A name with a dot cannot be a host under Amazon's certificate.
        return name.find('.') == std::string::npos ? fmt::format("https://{}.s3.{}.amazonaws.com", name, region)
                                                   : fmt::format("https://s3.{}.amazonaws.com/{}", region, name);
    }
    if (!is_http_url(endpoint)) fail("the endpoint is not an http or https URL", "write it as https://host");
    return url_under(public_url(endpoint), name);
}

const char* remedy_for(const std::string& code, int status) {
    if (code == "NoSuchBucket") return "create the bucket, or correct its name";
    if (code == "InvalidAccessKeyId" || code == "SignatureDoesNotMatch")
        return "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
    if (code == "ExpiredToken" || code == "InvalidToken") return "renew AWS_SESSION_TOKEN";
    if (code == "RequestTimeTooSkewed") return "set this machine's clock";
    if (code == "AuthorizationHeaderMalformed" || status / 100 == 3)
        return "set AWS_REGION to the bucket's region, and check the endpoint";
    if (status == 401 || status == 403) return "give these credentials the right to list, read and write the bucket";
    if (status == 501) return "use a server that has conditional writes";
    return "check the endpoint, and run again: nothing is uploaded twice";
}

}  // namespace

Bucket::Bucket(const std::string& address, const std::string& endpoint)
    : signer_{variable({"AWS_REGION", "AWS_DEFAULT_REGION"}), variable({"AWS_ACCESS_KEY_ID"}),
              variable({"AWS_SECRET_ACCESS_KEY"})},
      session_token_(variable({"AWS_SESSION_TOKEN"})) {
    const std::filesystem::path path = address.starts_with(scheme) ? address.substr(scheme.size()) : "";
    for (const std::filesystem::path& step : path) {
        if (step == "." || step == "..") fail("the destination has . or .. in it", "write it as s3://BUCKET/PREFIX");
        if (name_.empty()) {
            name_ = step.string();
        } else if (!step.empty()) {
            prefix_ += step.string() + "/";
        }
    }
    if (!is_plain_name(name_)) fail("the destination is not the address of a bucket", "write it as s3://BUCKET/PREFIX");
    if (signer_.key_id.empty() || signer_.secret.empty())
        fail("there are no credentials", "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    if (signer_.region.empty()) signer_.region = "us-east-1";
    if (!is_plain_name(signer_.region))
        fail("AWS_REGION is not the name of a region", "set it to one such as us-east-1, or to auto for R2");
    url_ = bucket_url(name_, signer_.region,
                      endpoint.empty() ? variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}) : endpoint);
}

std::string Bucket::locate(const std::string& key) const {
    return fmt::format("{}{}/{}{}", scheme, name_, prefix_, key);
}

std::string Bucket::object_url(const std::string& key) const {
    return url_under(url_, prefix_ + key);
}

Response Bucket::send(Request request) {
    request.signer = &signer_;
    // A compressed answer can have a weak ETag, which no condition matches.
    request.wants_identity = true;
    if (!session_token_.empty()) request.headers.push_back("x-amz-security-token: " + session_token_);
    return client_.send(request);
}

void Bucket::refuse(const std::string& key, const Response& response) const {
    const std::string code = read_error_code(response.body);
    throw Error({locate(key), "storage",
                 fmt::format("the server answered {}{}{}", response.status, code.empty() ? "" : " ", code),
                 remedy_for(code, response.status)});
}

std::map<std::string, std::uint64_t> Bucket::list() {
    std::map<std::string, std::uint64_t> sizes;
    std::set<std::string> tokens;
    for (std::string token;;) {
        const std::string resume = token.empty() ? "" : "continuation-token=" + url_escaped(token) + "&";
        const Response response =
            send({.url = fmt::format("{}/?{}list-type=2&prefix={}", url_, resume, url_escaped(prefix_))});
        if (response.status != 200) refuse("", response);
        const ListingPage page = read_listing_page(response.body);
        for (const auto& [key, size] : page.sizes) {
            if (key.starts_with(prefix_)) sizes[key.substr(prefix_.size())] = size;
        }
        if (page.is_last) return sizes;
        token = page.next_token;
        if (token.empty() || !tokens.insert(token).second) {
            throw Error({locate(""), "storage", "the server's answer is not a whole listing of a bucket",
                         "check that the endpoint is the S3 interface"});
        }
    }
}

std::optional<StoredObject> Bucket::get(const std::string& key) {
    Response response = send({.url = object_url(key)});
    if (response.status == 404 && read_error_code(response.body) != "NoSuchBucket") return std::nullopt;
    if (response.status != 200) refuse(key, response);
    if (response.header("etag").empty()) {
        throw Error(
            {locate(key), "storage", "the server gave it no ETag", "check that the endpoint is the S3 interface"});
    }
    return StoredObject{std::move(response.body), response.header("etag"), response.header(note_header)};
}

bool Bucket::put(const std::string& key, const Upload& upload) {
    Request request{"PUT",
                    object_url(key),
                    {"Content-Type: " + upload.content_type, "Cache-Control: " + upload.cache_control},
                    upload.bytes};
    if (!upload.note.empty()) request.headers.push_back(fmt::format("{}: {}", note_header, upload.note));
    if (upload.if_etag)
        request.headers.push_back(upload.if_etag->empty() ? "If-None-Match: *" : "If-Match: " + *upload.if_etag);
    const Response response = send(std::move(request));
    // Ceph, which DigitalOcean Spaces runs on, matches an ETag only without its quotes. The condition is the same.
    if (response.status == 412 && upload.if_etag && upload.if_etag->starts_with('"')) {
        Upload unquoted = upload;
        unquoted.if_etag = replaced(*upload.if_etag, "\"", "");
        return put(key, unquoted);
    }
    // Amazon answers 409 to the loser of two writes at once, and 404 when the object has gone.
    if (upload.if_etag &&
        (response.status == 412 || response.status == 409 || read_error_code(response.body) == "NoSuchKey"))
        return false;
    if (response.status != 200) refuse(key, response);
    return true;
}

void Bucket::remove(const std::string& key) {
    const Response response = send({"DELETE", object_url(key)});
    if (response.status / 100 != 2 && response.status != 404) refuse(key, response);
}

}  // namespace shipshape
