#include <algorithm>
#include <set>

#include "base/problem_json.h"
#include "base/text.h"
#include "serve/downloads.h"
#include "serve/routes.h"

namespace shipshape::routes {
namespace {

/// A line of JSON gives each file's `path` and `size`, and their bytes follow it in that order.
std::vector<DroppedFile> read_dropped(std::string_view body) {
    const std::size_t line = std::min(body.find('\n'), body.size());
    const Json json = parse_json(bytes_of(body.substr(0, line)));
    body.remove_prefix(std::min(line + 1, body.size()));
    std::vector<DroppedFile> files;
    std::set<std::string> seen;
    for (const Field& file : Field(json, reload_remedy).items()) {
        const std::string path = file["path"].text();
        if (path.empty() || path.find('\0') != std::string::npos || leads_outside(path))
            throw Error({path, forbidden_rule, "it leads outside the sources", "rename it"});
        if (file["size"].whole() > body.size()) file["size"].refuse("is more than was sent");
        const ByteView bytes = bytes_of(body.substr(0, file["size"].whole()));
        body.remove_prefix(bytes.size());
        // A system's own notes, which `build` passes over too.
        if (std::ranges::any_of(Path(path), [](const Path& name) { return name.string().starts_with('.'); })) continue;
        if (!seen.insert(lower_case(path)).second)
            throw Error({path, "id-clash", "two of the files have this name", "drop them one at a time"});
        files.push_back({path, bytes});
    }
    if (files.empty()) fail("there is no file in it but hidden ones", "drop a model, or a folder that has one");
    return files;
}

}  // namespace

ApiResponse drop(Site& site, const ApiRequest& ask) {
    site.settings();
    const Landing landing = land_downloads(read_dropped(ask.body), site.source(), *site.library());
    return json_response(
        {{"ids", landing.ids}, {"errors", to_json_list(landing.errors)}, {"warnings", to_json_list(landing.warnings)}});
}

}  // namespace shipshape::routes
