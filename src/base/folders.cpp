#include "base/folders.h"

#include <algorithm>
#include <chrono>

#include <sys/stat.h>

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
        struct stat status{};
        // Tools keep a file's modification time when they copy or edit it, but none can keep its change time.
        stamp.add(file.native()).add(stat(file.c_str(), &status)).add(status.st_size).add(status.st_ino);
        stamp.add(status.st_mtim.tv_sec)
            .add(status.st_mtim.tv_nsec)
            .add(status.st_ctim.tv_sec)
            .add(status.st_ctim.tv_nsec);
    }
    return stamp.hex();
}

bool has_settled(const Path& file) {
    using namespace std::chrono;
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return false;
    const nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 20ms;
    return system_clock::now().time_since_epoch() >
           seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec) + tick;
}

}  // namespace shipshape
