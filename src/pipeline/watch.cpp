#include "pipeline/watch.h"

#include <chrono>
#include <thread>

#include "base/folders.h"
#include "prepare/library.h"
#include "prepare/master.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

/// Polling works on network shares and in containers, where change notifications do not.
constexpr std::chrono::milliseconds poll_interval(250);

/// One model may lie in a crowded folder, so only what it reads is watched.
std::vector<Path> files_read_for(const Path& model) {
    std::vector<Path> files;
    const Library library = find_sources(model);
    if (!library.drawn.empty()) return visible_files(library.drawn.front().root);
    for (const Source& source : library.sources) {
        files.insert(files.end(), {source.model, source.document, source.animations, source.root / settings_name});
        if (!source.document.empty()) continue;
        const SourceFiles opened = open_source(source);
        std::ranges::copy(opened.model.resource_paths, std::back_inserter(files));
        for (const auto& [path, bytes] : opened.maps) files.push_back(source.root / path);
    }
    return files;
}

}  // namespace

void watch(const Path& source, const std::function<void()>& rebuild, const std::stop_token& stop) {
    std::vector<Path> files{source};
    // A file can vanish while it is being listed, and a model be half saved; the last good list then stands.
    bool is_listed = false;
    const auto list = [&] {
        is_listed =
            !attempt("", [&] { files = fs::is_directory(source) ? visible_files(source) : files_read_for(source); });
    };
    while (true) {
        list();
        const std::string built = stamp_of(files);
        rebuild();
        for (std::string before = built, now = built; now == built || now != before;) {
            std::this_thread::sleep_for(poll_interval);
            if (stop.stop_requested()) return;
            // A model that failed to open may be waiting for a file that is not in the list yet.
            if (std::error_code gone; !is_listed || fs::is_directory(source, gone)) list();
            before = std::exchange(now, stamp_of(files));
        }
    }
}

}  // namespace shipshape
