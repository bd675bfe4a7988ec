#include "cad/staging_folder.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/file_kind.h"
#include "base/folders.h"
#include "cad/script.h"
#include "cad/sha256.h"
#include "net/http.h"
#include "net/url.h"

namespace shipshape::scad {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 20'000;

void check_pin(const Input& input, const Blob& bytes, const std::string& label) {
    const std::string actual = sha256(bytes.view());
    if (input.sha256.empty() || actual == input.sha256) return;
    throw Error({label, "bad-input", fmt::format("its SHA-256 is {}, and the manifest pins {}", actual, input.sha256),
                 "if it was meant to change, look at it, and pin the new hash"});
}

Blob download(const Input& input, Cache& downloads) {
    const std::string key = Hasher().add("download").add(input.sha256).hex();
    if (const std::optional<Blob> kept = downloads.get(key)) return *kept;
    const std::string label = public_url(input.url);
    return about_file(label, [&] {
        HttpClient client;
        Response response = client.send({.url = input.url});
        if (response.status != 200) fail(fmt::format("the server answered {}", response.status), "check the URL");
        Blob bytes(std::move(response.body));
        check_pin(input, bytes, label);
        downloads.put(key, bytes.view());
        return bytes;
    });
}

Blob read_input(const Input& input, const Path& file) {
    Blob bytes = read_file(file);
    if (bytes.size() > 0) about_file(file.string(), [&] { refuse_placeholder(bytes.view(), "the file"); });
    check_pin(input, bytes, file.string());
    return bytes;
}

/// OpenSCAD takes a byte-order mark for a syntax error.
ByteView without_mark(const Blob& bytes, const Path& name) {
    const bool has_mark = name.extension() == ".scad" && text_of(bytes.view()).starts_with("\xEF\xBB\xBF");
    return bytes.view().subspan(has_mark ? 3 : 0);
}

Path name_of(const Input& input) {
    return Path(input.url.empty() ? input.path : url_path(input.url)).filename();
}

}  // namespace

StagingFolder::StagingFolder(const Manifest& manifest, const Path& folder, Cache& downloads) {
    const Input& source = manifest.source;
    const Blob source_bytes =
        source.url.empty() ? read_input(source, folder / source.path) : download(source, downloads);
    source_name = source.as.empty() ? name_of(source).string() : source.as;
    source_sha256 = sha256(source_bytes.view());

    const Path beside = fs::absolute(folder / source.path).lexically_normal().parent_path();
    std::map<Path, Blob> files;
    for (const Input& input : manifest.includes) {
        const Path file = folder / input.path;
        Path name =
            input.url.empty() ? fs::absolute(file).lexically_normal().lexically_relative(beside) : name_of(input);
        if (!input.as.empty()) name = input.as;
        if (!input.url.empty() || !fs::is_directory(file)) {
            files[name.lexically_normal()] = input.url.empty() ? read_input(input, file) : download(input, downloads);
            continue;
        }
        // The manifest and what is imported may lie there too. OpenSCAD reads neither, and each change would spoil the
        // cache.
        std::vector<Path> inside = visible_files(file);
        std::erase_if(inside, [](const Path& one) { return one.extension() == ".json" || one.extension() == ".glb"; });
        if (files.size() + inside.size() > most_files)
            fail(fmt::format("{} has more than {} files", file.string(), most_files),
                 "list only what the source reads");
        for (const Path& one : inside) files[(name / one.lexically_relative(file)).lexically_normal()] = read_file(one);
    }
    files.erase(source_name);

    // Deep enough that no `..` leaves the staging_folder.
    std::ptrdiff_t depth = std::ranges::count(Path(source_name).lexically_normal(), Path(".."));
    for (const auto& [name, bytes] : files) depth = std::max(depth, std::ranges::count(name, Path("..")));
    home = root();
    for (std::ptrdiff_t i = 0; i < depth; ++i) home /= "shipshape-nest";
    for (const auto& [name, bytes] : files) include_sha256s[name.generic_string()] = sha256(bytes.view());
    files[source_alias] = source_bytes;
    if (!source_name.empty()) files[source_name] = source_bytes;
    for (const auto& [name, bytes] : files)
        write_file(home / name, without_mark(bytes, name), Durability::process_crash);
}

}  // namespace shipshape::scad
