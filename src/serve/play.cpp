#include "base/file_kind.h"
#include "base/hash.h"
#include "serve/routes.h"

namespace shipshape::routes {
namespace {

constexpr const char* play_name = ".play.json";

struct PlayFile {
    Path path;
    std::optional<Blob> bytes;

    [[nodiscard]] std::string stamp() const { return bytes ? content_hash(bytes->view()) : ""; }
};

PlayFile open_play(const Site& site) {
    PlayFile file{site.is_editable() ? site.editable_path(play_name) : site.built_path(play_name)};
    if (std::filesystem::exists(file.path)) file.bytes = read_file(file.path);
    return file;
}

}  // namespace

ApiResponse read_play(Site& site, const ApiRequest& /*ask*/) {
    const PlayFile file = open_play(site);
    return about_file(file.path.string(), [&] {
        if (file.bytes) refuse_placeholder(file.bytes->view(), "the file");
        return json_response({{"file", file.path.string()},
                              {"play", file.bytes ? parse_ordered_json(file.bytes->view()) : OrderedJson()},
                              {"stamp", file.stamp()}});
    });
}

ApiResponse save_play(Site& site, const ApiRequest& ask) {
    const PlayFile file = open_play(site);
    about_file(file.path.string(), [&] {
        if (file.stamp() != ask.parameter("stamp"))
            throw Error({"", "changed-since", "it has changed since the page read it, and was not replaced",
                         "read it again, and then make your change"});
        if (file.bytes && has_comments(file.bytes->view()))
            fail("it has comments, which saving would lose", "remove them, or edit the file by hand");
        const OrderedJson play = parse_ordered_json(bytes_of(ask.body));
        if (!play.is_object()) fail("what was sent is not a JSON object", reload_remedy);
        write_file(behind_links(file.path), bytes_of(to_compact_text(play)));
    });
    return read_play(site, ask);
}

}  // namespace shipshape::routes
