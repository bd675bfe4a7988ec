#include "base/folders.h"

#include <algorithm>
#include <chrono>

#include "base/hash.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

void add_files(const Path& folder, std::vector<Path>& ancestors, std::vector<Path>& files) {
    const Path real = fs::canonical(folder);
    if (std::ranges::find(ancestors, real) != ancestors.end()) return;
    ancestors.push_back(real);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with('.')) continue;
        if (std::error_code error; entry.is_directory(error)) {
            add_files(entry.path(), ancestors, files);
        } else {
            files.push_back(entry.path());
        }
    }
    ancestors.pop_back();
}

}  // namespace

std::vector<Path> visible_files(const Path& folder) {
    std::vector<Path> ancestors;
    std::vector<Path> files;
    add_files(folder, ancestors, files);
    std::ranges::sort(files);
    return files;
}

std::string stamp_of(const std::vector<Path>& files) {
    Hasher stamp;
    for (const Path& file : files) {
        const FileStatus status = file_status(file).value_or(FileStatus());
        stamp.add(file.string()).add(status.size).add(status.identity);
        stamp.add(status.modified.count()).add(status.changed.count());
    }
    return stamp.hex();
}

bool has_settled(const Path& file) {
    using namespace std::chrono;
    const std::optional<FileStatus> status = file_status(file);
    if (!status) return false;
    const nanoseconds tick = status->changed % 1s == 0s ? 2s : 20ms;
    return system_clock::now().time_since_epoch() > status->changed + tick;
}

}  // namespace shipshape
